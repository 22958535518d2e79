import type { Query } from "@/lib/query/query";
import type { Context } from "@/lib/store/store";
import type { Definitions } from "./answers";

export function definitions(_context: Context, _query: Query): Promise<Definitions> {
  const unknown = { uncached_usd: null, cached_usd: null };
  const parts = { name_tokens: 0, description_tokens: 0, schema_tokens: 0, deferred_tokens: 0 };
  return Promise.resolve({
    servers: [],
    totals: { tools: 0, tokens: 0, ...parts, cost: { loaded: unknown, deferred: unknown } },
  });
}
