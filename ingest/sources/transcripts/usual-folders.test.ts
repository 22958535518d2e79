import { expect, test } from "vitest";
import { usualTranscriptFolders } from "./usual-folders";

test("an agent's own variable moves its folder out of the home folder", () => {
  const paths = (env: Record<string, string>) => usualTranscriptFolders(env, "/h").map(({ path }) => path);
  expect(paths({})).toEqual(["/h/.claude/projects", "/h/.codex/sessions", "/h/.codex/archived_sessions"]);
  expect(paths({ CLAUDE_CONFIG_DIR: "/c", CODEX_HOME: "/x" })).toEqual([
    "/c/projects",
    "/x/sessions",
    "/x/archived_sessions",
  ]);
});
