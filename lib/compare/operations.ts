import { UserError } from "@/lib/errors";
import { sizeProfiles } from "@/lib/query/operations";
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

/** Oldest first. */
export async function serverVersions(context: Context, query: Query): Promise<ServerVersion[]> {
  const profiles = (await sizeProfiles(context, query)).sort((a, b) =>
    a.first_seen.localeCompare(b.first_seen),
  );
  const seen = new Map<string, ServerVersion>();
  for (const { server, version } of profiles) {
    if (version !== null) seen.set(JSON.stringify([server, version]), { server, version });
  }
  return [...seen.values()];
}
