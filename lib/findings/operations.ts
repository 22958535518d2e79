import { UserError } from "@/lib/errors";
import { sampleKey } from "@/lib/outline/documents";
import type { Query } from "@/lib/query/query";
import { documentKey } from "@/lib/store/collection";
import type { Context } from "@/lib/store/store";
import { validate } from "@/lib/validate";
import { allFindings } from "./all-findings";
import { type Finding, type FindingList, STATUSES, type Status } from "./finding";
import { ACTIVE, dismissalSchema, dismissals } from "./life";
import { isFindingId } from "./rule-list";

export async function findings(
  context: Context,
  query: Query,
  statuses: readonly Status[] = ACTIVE,
): Promise<FindingList> {
  const { found, tools } = await allFindings(context, query);
  const dismissed = await context.store.read((tx) => dismissals.list(tx));
  const all = found.map((finding): Finding => {
    const reason = dismissed.get(documentKey(finding.id))?.reason;
    return reason === undefined ? finding : { ...finding, status: "dismissed", status_note: reason };
  });
  const counts = { open: 0, regressed: 0, fixed: 0, dismissed: 0 };
  for (const { status } of all) counts[status]++;
  const faulty = new Set(
    all.flatMap(({ server, tool, status }) =>
      tool !== null && ACTIVE.includes(status) ? sampleKey({ server, tool }) : [],
    ),
  );
  const healthy = tools.filter((tool) => !faulty.has(sampleKey(tool)));
  return {
    findings: all.filter(({ status }) => statuses.includes(status)).sort(byUrgency),
    counts,
    tools: tools.length,
    healthy: healthy.length,
    healthy_tools: healthy.map(({ server, tool, calls, basis }) => ({
      server,
      tool,
      calls,
      sizes_only: basis.content + basis.billed === 0,
    })),
  };
}

function byUrgency(a: Finding, b: Finding): number {
  const usd = ({ saving }: Finding) => saving?.cost.cached_usd ?? 0;
  const tokens = ({ saving, calls }: Finding) => (saving?.tokens ?? 0) * calls;
  return (
    Number(b.over_limit) - Number(a.over_limit) ||
    usd(b) - usd(a) ||
    tokens(b) - tokens(a) ||
    (a.id < b.id ? -1 : 1)
  );
}

/** In any status. */
export async function finding(context: Context, query: Query, id: string): Promise<Finding | null> {
  return (await findings(context, query, STATUSES)).findings.find((found) => found.id === id) ?? null;
}

/** It stays dismissed, in every window, until it is reopened. */
export async function dismissFinding(context: Context, id: string, body: unknown): Promise<void> {
  const { reason } = validate(dismissalSchema, body);
  if (!isFindingId(id)) throw new UserError("No finding has this id.", 404);
  await context.store.write((tx) => dismissals.put(tx, documentKey(id), { reason, ts: context.now() }));
}

export function reopenFinding({ store }: Context, id: string): Promise<void> {
  return store.write((tx) => dismissals.delete(tx, [documentKey(id)]));
}
