import { countClaudeTokens } from "./count-claude";
import { countGptTokens } from "./count-gpt";
import type { Family } from "./families";

/** Exact for GPT, and an estimate for Claude whose error docs/method.md gives. */
export function countTokens(text: string, family: Family): number {
  return family === "gpt" ? countGptTokens(text) : countClaudeTokens(text, family);
}
