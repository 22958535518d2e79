import { type Family, tokensFromBytes } from "./families";

export function countTokens(text: string, family: Family): number {
  return tokensFromBytes(Buffer.byteLength(text), family);
}
