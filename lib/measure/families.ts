/** Tokenizer families. Summaries hold one figure for each, in this order. */
export const FAMILIES = ["claude-4.7", "claude-4.6", "gpt"] as const;
export type Family = (typeof FAMILIES)[number];

/** A model's tokenizer family; `nearest` if its own tokenizer is none of them. */
export function familyOf(model: string): { family: Family; nearest: boolean } {
  if (model.startsWith("gpt")) return { family: "gpt", nearest: false };
  return { family: "claude-4.7", nearest: !model.includes("claude") };
}

const BYTES_PER_TOKEN: Record<Family, number> = { "claude-4.7": 2.1, "claude-4.6": 2.8, gpt: 3.1 };

/** Tokens of a result of which only the size is known. */
export function tokensFromBytes(bytes: number, family: Family): number {
  return Math.round(bytes / BYTES_PER_TOKEN[family]);
}

/** The likely span around an estimate from `tokensFromBytes`. */
export function sizeOnlyRange(tokens: number): [number, number] {
  return [Math.round(tokens * 0.7), Math.round(tokens * 1.2)];
}

/** What a count of text tokens is multiplied by to go from one family to another. */
export function tokenRatio(from: Family, to: Family): number {
  return BYTES_PER_TOKEN[from] / BYTES_PER_TOKEN[to];
}
