import type { Query } from "@/lib/query/query";
import type { Context } from "@/lib/store/store";
import type { Finding, FindingList, Status } from "./finding";

export async function findings(
  _context: Context,
  _query: Query,
  _statuses: readonly Status[] = ["open", "regressed"],
): Promise<FindingList> {
  return { findings: [], counts: { open: 0, regressed: 0, fixed: 0, dismissed: 0 }, tools: 0, healthy: 0 };
}

export async function finding(_context: Context, _query: Query, _id: string): Promise<Finding | null> {
  return null;
}

export async function dismissFinding(_context: Context, _id: string, _body: unknown): Promise<void> {}

export async function reopenFinding(_context: Context, _id: string): Promise<void> {}
