import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";

/** USD per million tokens. */
export interface Price {
  input: number;
  read: number;
  write5m: number;
  write1h: number;
  output: number | null;
}

export type OwnPrices = Record<string, { input: number } & { [K in Exclude<keyof Price, "input">]?: number }>;

/**
 * A model's rates at a time, or null if they are unknown. Some models cost more once a request passes a size:
 * `requestTokens` is the input of one request, never a sum, and without it the base rates apply.
 */
export function priceOf(model: string, own: OwnPrices, atMs: number, requestTokens = 0): Price | null {
  const rates = Object.hasOwn(own, model) ? own[model] : listedRates(model, atMs, requestTokens);
  if (!rates) return null;
  const write5m = rates.write5m ?? rates.input;
  return {
    input: rates.input,
    read: rates.read ?? rates.input,
    write5m,
    write1h: rates.write1h ?? write5m,
    output: rates.output ?? null,
  };
}

/** Listed prices change by date or by time of day, and on the half hour at the finest. Finding a model is slow. */
export const PRICE_STEP_MS = 1_800_000;
const listings = new LRUCache<string, ModelPrice>({ max: 10_000 });

function listingOf(model: string, atMs: number): ModelPrice {
  const key = `${Math.floor(atMs / PRICE_STEP_MS)} ${model}`;
  const known = listings.get(key);
  if (known) return known;
  // Gateways write `anthropic/claude-…`, and Bedrock `us.anthropic.claude-…`.
  const providerId = /(^|\.)anthropic\./.test(model) ? "aws" : undefined;
  const options = { timestamp: new Date(atMs), providerId };
  const listed = calcPrice({}, model.slice(model.lastIndexOf("/") + 1), options)?.model_price ?? {};
  listings.set(key, listed);
  return listed;
}

function listedRates(model: string, atMs: number, requestTokens: number): OwnPrices[string] | undefined {
  const listed = listingOf(model, atMs);
  const rate = (key: string) => tierRate(listed[key], requestTokens);
  const input = rate("input_mtok");
  if (input === undefined) return undefined;
  return {
    input,
    read: rate("cache_read_mtok"),
    write5m: rate("cache_write_mtok"),
    write1h: rate("cache_write_1h_mtok"),
    output: rate("output_mtok"),
  };
}

function tierRate(rate: ModelPrice[string], requestTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast((tier) => requestTokens > tier.start)?.price ?? rate.base;
}
