import { saveDefinitions } from "@/lib/definitions/documents";
import { type CallEvent, callKey, type IngestRecord, isCallEvent } from "@/lib/event/event";
import type { Batch, Receipt } from "@/lib/event/sink";
import { LIMITS } from "@/lib/limits";
import { mergeSightings } from "@/lib/merge/merge-sightings";
import { saveSamples } from "@/lib/outline/documents";
import { readSettings } from "@/lib/settings/settings";
import { saveTimelines } from "@/lib/timeline/documents";
import { FLAG } from "./calls";
import { DAY_MS, dayOf } from "./days";
import { findRecentRepeats, findRepeats, KeySet, keyOf } from "./duplicates";
import { removeCalls } from "./remove-calls";
import { appendToLog, isLogFull, sealLog } from "./seal";
import type { SeriesTable } from "./series";
import { snapshotOf } from "./snapshot";
import { countDropped, statusOf } from "./source-status";
import { readState, type State, saveState } from "./state";
import type { WriteTx } from "./store";
import { type Arrival, createSeriesOf, toCalls } from "./to-calls";

const TOO_OLD = "ts: is older than the retention period; lengthen it in settings to keep such events";
const TOO_MANY = `the database already has ${LIMITS.series} combinations of server, tool, client, version and model; check that none of them holds an id, and delete that server in settings`;

interface Candidate extends Arrival {
  receipt: Receipt;
  duplicate: boolean;
}

/** Stores batches of measured records in one transaction, and gives each its receipt. */
export async function commit(
  tx: WriteTx,
  table: SeriesTable,
  batches: Batch[],
  nowMs: number,
): Promise<Receipt[]> {
  const state = await readState(tx);
  const settings = await readSettings(tx);
  await table.refresh(tx, state);
  const snapshot = () => snapshotOf(tx, state, settings, table.list);
  const seriesOf = createSeriesOf();
  const earliestMs = Math.max(
    state.prunedBeforeMs,
    settings.retention_days ? nowMs - settings.retention_days * DAY_MS : 0,
  );

  const candidates: Candidate[] = [];
  const others: Exclude<IngestRecord, CallEvent>[] = [];
  const receipts = batches.map(({ records, importId, rejected }) => {
    const receipt: Receipt = { accepted: 0, duplicates: 0, rejected: [] };
    if (rejected) countRejected(state, rejected.source, rejected.count, rejected.reason);
    for (const [index, event] of records.entries()) {
      if (!isCallEvent(event)) {
        others.push(event);
        receipt.accepted++;
        continue;
      }
      const ts = event.ts ?? nowMs;
      const series = ts < earliestMs ? TOO_OLD : (table.idOf(seriesOf(event)) ?? TOO_MANY);
      if (typeof series === "string") {
        receipt.rejected.push({ index, reason: series });
        countRejected(state, event.source, 1, series);
        continue;
      }
      const key =
        event.id === undefined
          ? Math.floor(Math.random() * 2 ** 53)
          : callKey(event as CallEvent & { id: string });
      candidates.push({
        event,
        ts,
        key,
        keyFlag: keyFlagOf(event, importId),
        importId: importId ?? 0,
        series,
        receipt,
        duplicate: false,
      });
    }
    return receipt;
  });

  const merge = await markDuplicates(tx, candidates, nowMs);
  if (merge.remove.length > 0) {
    const superseded = new KeySet(merge.remove.map(({ ts, key }) => [ts, key]));
    const days = new Set(merge.remove.map(({ ts }) => dayOf(ts)));
    const blocks = (await tx.blocks()).filter(
      ({ kind, firstMs, lastMs }) =>
        (kind === "log" || days.has(dayOf(firstMs))) &&
        merge.remove.some(({ ts }) => ts >= firstMs && ts <= lastMs),
    );
    await removeCalls(tx, await snapshot(), blocks, (calls, row) =>
      superseded.has([calls.ts[row]!, calls.key[row]!]),
    );
  }

  const added: Arrival[] = candidates.filter(
    ({ duplicate, keyFlag }) => !duplicate && keyFlag !== FLAG.sighted,
  );
  for (const placed of merge.add) {
    // A call whose day has only its summary left is counted there already.
    if (placed.ts < state.prunedBeforeMs) continue;
    added.push({ ...placed, keyFlag: FLAG.sighted, series: table.idOf(seriesOf(placed.event), true)! });
  }
  await table.save(tx, state);
  await appendToLog(tx, state, toCalls(added, table));
  const sampled = added.filter(({ event }) => event.outline);
  if (sampled.length > 0) await saveSamples(tx, sampled);
  await saveOthers(tx, state, others, nowMs);
  if (isLogFull(state)) await sealLog(tx, await snapshot());
  countArrivals(state, candidates, nowMs);
  await saveState(tx, state);
  return receipts;
}

function keyFlagOf(event: CallEvent, importId: number | undefined): number {
  if (event.sighting) return FLAG.sighted;
  if (event.id === undefined) return 0;
  if (event.ts !== undefined) return FLAG.timedKey;
  return importId === undefined ? 0 : FLAG.untimedKey;
}

/** Marks the candidates that have been seen before, and returns what merging the sighted ones changes. */
async function markDuplicates(tx: WriteTx, candidates: Candidate[], nowMs: number) {
  const mark = (list: Candidate[], repeats: boolean[]) => {
    for (const [index, candidate] of list.entries()) candidate.duplicate = repeats[index]!;
  };
  const keyed = candidates.filter(({ keyFlag }) => keyFlag & (FLAG.timedKey | FLAG.untimedKey));
  mark(keyed, await findRepeats(tx, keyed.map(keyOf)));
  const recent = candidates.filter(({ event, keyFlag }) => keyFlag === 0 && event.id !== undefined);
  mark(
    recent,
    await findRecentRepeats(
      tx,
      recent.map(({ key }) => key),
      nowMs,
    ),
  );
  const sighted = candidates.filter(({ keyFlag }) => keyFlag === FLAG.sighted);
  if (sighted.length === 0) return { remove: [], add: [] };
  const merge = await mergeSightings(
    tx,
    sighted.map(({ event, ts, key, importId }) => ({ event, ts, key, importId })),
  );
  mark(
    sighted,
    merge.first.map((first) => !first),
  );
  return merge;
}

async function saveOthers(
  tx: WriteTx,
  state: State,
  records: Exclude<IngestRecord, CallEvent>[],
  nowMs: number,
): Promise<void> {
  const definitions = records.filter((record) => record.type === "definitions");
  const timelines = records.filter((record) => record.type === "timeline");
  if (definitions.length > 0) await saveDefinitions(tx, definitions, nowMs);
  if (timelines.length > 0) await saveTimelines(tx, timelines);
  await countDropped(
    tx,
    state,
    records.filter((record) => record.type === "dropped"),
  );
}

function countArrivals(state: State, candidates: Candidate[], nowMs: number): void {
  const now = new Date(nowMs).toISOString();
  for (const { event, receipt, duplicate } of candidates) {
    const status = statusOf(state, event.source);
    status.last_event = now;
    if (duplicate) receipt.duplicates++;
    else receipt.accepted++;
    // A view of a call that another source reported first still shows what this source delivers.
    if (duplicate && !event.sighting) continue;
    status.calls++;
    if (event.res_bytes === undefined && event.res_tokens === undefined) status.unsized++;
  }
}

function countRejected(state: State, source: string | undefined, count: number, reason: string): void {
  const status = statusOf(state, source);
  status.rejected += count;
  status.last_rejection = reason.slice(0, 300);
}
