import { UserError } from "@/lib/errors";
import { leaderboard, sizeProfiles } from "@/lib/query/operations";
import type { Query } from "@/lib/query/query";
import { describeFilters, filtersOf } from "@/lib/report/scope";
import type { Context } from "@/lib/store/store";
import { choosePlans, compareSides } from "./compare";
import type { Comparison, ServerVersion } from "./comparison";
import { namesSides, parseCompareParams, sideQueries } from "./request";

/** Two versions or two periods of the stored calls. */
export async function compare(
  context: Context,
  query: Query,
  request: Record<string, unknown>,
): Promise<Comparison> {
  const params = parseCompareParams(request);
  if (!namesSides(params))
    throw new UserError(
      "Name the two sides: a version before and after, a time to split at, or two periods.",
    );
  const side = (query: Query) => ({ context, query, label: describeFilters(filtersOf(query)) });
  const [before, after] = sideQueries(query, params);
  return compareSides(side(before), side(after), await choosePlans(context, params.plan));
}

export async function serverVersions(context: Context, query: Query): Promise<ServerVersion[]> {
  const seen = new Map<string, ServerVersion>();
  for (const { server, version } of await sizeProfiles(context, query)) {
    const key = JSON.stringify([server, version]);
    if (version === null || seen.has(key)) continue;
    const { tools, totals } = await leaderboard(context, { ...query, server, version });
    seen.set(key, {
      server,
      version,
      calls: totals.calls,
      first_seen: tools.map((t) => t.first_seen).sort()[0] ?? "",
    });
  }
  return [...seen.values()].sort((a, b) => a.first_seen.localeCompare(b.first_seen));
}
