import type { LineSource } from "../source";

export const recordingSources: LineSource[] = [];
