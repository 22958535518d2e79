import { createRequire } from "node:module";

type Encoding = typeof import("gpt-tokenizer/encoding/o200k_base");

/** In a tool result, `<|endoftext|>` is ordinary text. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

let encoding: Encoding | undefined;

/** Exact for o200k. The vocabulary is large, so it is loaded on first use. */
export function countGptTokens(text: string): number {
  encoding ??= createRequire(import.meta.url)("gpt-tokenizer/encoding/o200k_base") as Encoding;
  return encoding.countTokens(text, AS_TEXT);
}
