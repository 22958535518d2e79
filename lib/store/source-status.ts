import type { CallEvent, DroppedRecord } from "@/lib/event/event";
import type { Batch, Receipt } from "@/lib/event/sink";
import type { Merge } from "@/lib/merge/draft";
import type { SourceStatus } from "@/lib/query/answers";
import { collection, documentKey } from "./collection";
import type { Candidate } from "./place-records";
import type { State } from "./state";
import type { WriteTx } from "./store";

/** Senders choose their own `source`, and the list is part of a document that each commit writes. */
const MAX_SOURCES = 32;

const droppedSoFar = collection<number>("dropped");

/** The entry of a source in the state, to be changed in place. */
function statusOf(state: State, name = "api"): SourceStatus {
  const known = state.sources.find(({ source }) => source === name);
  if (known) return known;
  if (state.sources.length >= MAX_SOURCES && name !== "other") return statusOf(state, "other");
  const status = {
    source: name,
    last_event: null,
    calls: 0,
    unsized: 0,
    rejected: 0,
    last_rejection: null,
    dropped: 0,
  };
  state.sources.push(status);
  return status;
}

export async function countDropped(tx: WriteTx, state: State, records: DroppedRecord[]): Promise<void> {
  for (const { source, sender, total } of records) {
    const key = documentKey(source, sender);
    const counted = (await droppedSoFar.get(tx, key)) ?? 0;
    if (total <= counted) continue;
    statusOf(state, source).dropped += total - counted;
    await droppedSoFar.put(tx, key, total);
  }
}

/** `merged` gives the change in each source's calls among those that several sources can report. */
export function countArrivals(
  state: State,
  candidates: Candidate[],
  merged: Merge["bySource"],
  nowMs: number,
): void {
  const now = new Date(nowMs).toISOString();
  for (const { event, duplicate } of candidates) {
    const status = statusOf(state, event.source);
    status.last_event = now;
    if (duplicate || event.sighting) continue;
    status.calls++;
    if (event.res_bytes === undefined && event.res_tokens === undefined) status.unsized++;
  }
  for (const [source, { calls, unsized }] of merged) {
    statusOf(state, source).calls += calls;
    statusOf(state, source).unsized += unsized;
  }
}

export function countRejections(state: State, batches: Batch[], receipts: Receipt[]): void {
  const count = (source: string | undefined, rejected: number, reason: string) => {
    statusOf(state, source).rejected += rejected;
    statusOf(state, source).last_rejection = reason.slice(0, 300);
  };
  for (const [position, { records, rejected }] of batches.entries()) {
    if (rejected) count(rejected.source, rejected.count, rejected.reason);
    for (const { index, reason } of receipts[position]!.rejected)
      count((records[index] as CallEvent).source, 1, reason);
  }
}
