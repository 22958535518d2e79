import { countGptTokens } from "./count-gpt";
import { type Family, tokensFromBytes } from "./families";

export function countTokens(text: string, family: Family): number {
  return family === "gpt" ? countGptTokens(text) : tokensFromBytes(Buffer.byteLength(text), family);
}
