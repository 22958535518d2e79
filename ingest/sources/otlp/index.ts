import type { LineSource } from "../source";

export const otlpSources: LineSource[] = [];
