import type { LineSource } from "../source";

export const transcriptSources: LineSource[] = [];
