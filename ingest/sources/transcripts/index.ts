import type { LineSource } from "../source";
import { claudeCodeTranscript } from "./claude-code";
import { codexTranscript } from "./codex";

export const transcriptSources: LineSource[] = [claudeCodeTranscript, codexTranscript];
