import { join } from "node:path";

export interface TranscriptFolder {
  /** The name of the source that reads the folder's files. */
  source: "claude-code-transcript" | "codex-transcript";
  label: string;
  path: string;
}

/** Where the agents keep their transcripts for a user. Nothing is read, so a folder may not exist. */
export function usualTranscriptFolders(
  env: Record<string, string | undefined>,
  home: string,
): TranscriptFolder[] {
  const claude = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  const codex = env.CODEX_HOME || join(home, ".codex");
  return [
    { source: "claude-code-transcript", label: "Claude Code", path: join(claude, "projects") },
    { source: "codex-transcript", label: "Codex", path: join(codex, "sessions") },
    { source: "codex-transcript", label: "Codex (archived)", path: join(codex, "archived_sessions") },
  ];
}
