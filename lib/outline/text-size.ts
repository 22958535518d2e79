import { countTokens } from "@/lib/measure/count-tokens";
import type { Family } from "@/lib/measure/families";
import type { TextSize } from "./outline";

const SLICES = 32;
const SLICE_CHARS = 2048;

/** A long text is counted in evenly spaced slices, so that outlining it costs little more than parsing it. */
export function sampledTokens(text: string, family: Family): number {
  if (text.length <= 2 * SLICES * SLICE_CHARS) return text ? countTokens(text, family) : 0;
  const stride = Math.floor(text.length / SLICES);
  const slices = Array.from({ length: SLICES }, (_, i) => text.slice(i * stride, i * stride + SLICE_CHARS));
  return Math.round((countTokens(slices.join(""), family) * text.length) / (SLICES * SLICE_CHARS));
}

export function textSize(text: string, family: Family): TextSize {
  return { bytes: Buffer.byteLength(text), chars: text.length, tokens: sampledTokens(text, family) };
}

/** `a` plus `factor` times `b`. */
export function addSize(a: TextSize, b: TextSize, factor = 1): TextSize {
  return {
    bytes: a.bytes + factor * b.bytes,
    chars: a.chars + factor * b.chars,
    tokens: a.tokens + factor * b.tokens,
  };
}
