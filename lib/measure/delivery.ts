import type { Outcome } from "@/lib/event/event";
import type { ClientProfile } from "./clients";

export const WARNING_TOKENS = 10_000;
export const LIMIT_TOKENS = 25_000;

/** The size of what a result offers the model. For a call with no body the text lengths are estimates. */
export interface OfferedSize {
  tokens: number;
  imageTokens: number;
  textChars: number;
  textBytes: number;
  textParts: number;
  isError: boolean;
}

export interface Limits {
  tokens: number;
  chars: number;
}

/** The limits on one tool's results. `tokenLimit` is the user's setting for Claude Code. */
export function limitsFor(
  _client: ClientProfile,
  tool: { tokenLimit: number; declaredChars: number | null; builtIn: boolean },
): Limits {
  return { tokens: tool.tokenLimit, chars: tool.declaredChars ?? 50_000 };
}

// The three functions below run for each of millions of calls, so they allocate nothing.

export function outcomeOf(size: OfferedSize, limits: Limits): Outcome {
  return size.tokens > limits.tokens || size.textChars > limits.chars ? "offloaded" : "inline";
}

/** Tokens that reach the model without a read-back: all, the part kept, or the notice. */
export function deliveredTokens(size: OfferedSize, outcome: Outcome, _limits: Limits): number {
  return outcome === "inline" ? size.tokens : Math.min(size.tokens, 1000);
}

/** `delivered` is `deliveredTokens`, or what a transcript showed. */
export function billedTokens(size: OfferedSize, outcome: Outcome, delivered: number, limits: Limits): number {
  if (outcome === "inline") return size.tokens;
  return outcome === "truncated" ? delivered : Math.min(size.tokens, limits.tokens);
}
