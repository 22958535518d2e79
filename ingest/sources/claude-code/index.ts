import type { LineSource } from "../source";

export const claudeCodeSources: LineSource[] = [];
