import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";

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

function listedRates(model: string, atMs: number, requestTokens: number): OwnPrices[string] | undefined {
  const timestamp = new Date(atMs);
  // Gateways write `anthropic/claude-…`, and Bedrock `us.anthropic.claude-…`.
  const providerId = /(^|\.)anthropic\./.test(model) ? "aws" : undefined;
  const listed = calcPrice({}, model.slice(model.lastIndexOf("/") + 1), {
    timestamp,
    providerId,
  })?.model_price;
  const rate = (key: string) => tierRate(listed?.[key], requestTokens);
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
