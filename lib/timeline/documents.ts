import { collection, documentKey } from "@/lib/store/collection";
import type { ReadTx, WriteTx } from "@/lib/store/store";
import type { ModelRequest, TimelineRecord } from "./record";

/** Keyed by task and first request, so that a grown or renamed file meets its earlier self. */
const timelines = collection<TimelineRecord>("timeline");
/** From each mark of a record to its key. Records that repeat a request share a mark. */
const marks = collection<string>("timeline-mark");

const HOUR_MS = 3_600_000;

export async function saveTimelines(tx: WriteTx, records: TimelineRecord[]): Promise<void> {
  const merged = await timelines.getMany(tx, [...new Set(records.map(keyOf))]);
  for (const record of records) {
    const earlier = merged.get(keyOf(record)) ?? record;
    merged.set(keyOf(record), {
      ...record,
      session_end: Math.min(earlier.session_end ?? 0, record.session_end ?? 0),
      requests: distinctRequests([earlier, record]),
    });
  }
  await timelines.putMany(tx, merged);
  await marks.putMany(tx, [...merged.values()].flatMap(markEntries));
}

export async function deleteTimelines(tx: WriteTx, tasks: string[]): Promise<void> {
  for (const task of tasks) {
    const records = await timelines.list(tx, documentKey(task));
    const entries = [...records.values()].flatMap(markEntries);
    await marks.delete(
      tx,
      entries.map(([key]) => key),
    );
    await timelines.delete(tx, [...records.keys()]);
  }
}

export async function hasTimelines(tx: ReadTx): Promise<boolean> {
  return (await marks.range(tx, { limit: 1 })).size > 0;
}

/** A task's requests in order of time, and the ids of those that it only repeats from another task. */
export async function readRequests(
  tx: ReadTx,
  task: string,
): Promise<{ requests: ModelRequest[]; repeated: Set<string> }> {
  const own = await timelines.list(tx, documentKey(task));
  const records = [...own.values()];
  const ends = new Map<string, number>();
  for (const { requests, session_end = 0 } of records) {
    for (const { id } of requests) ends.set(id, Math.min(session_end, ends.get(id) ?? session_end));
  }

  const rivals = new Set<string>();
  for (const mark of new Set(records.flatMap(marksOf))) {
    for (const key of (await marks.list(tx, mark)).values()) if (!own.has(key)) rivals.add(key);
  }
  const repeated = new Set<string>();
  for (const rival of (await timelines.getMany(tx, [...rivals])).values()) {
    for (const { id } of rival.requests) {
      const lead = (ends.get(id) ?? Number.NaN) - (rival.session_end ?? 0);
      if (lead > 0 || (lead === 0 && rival.task < task)) repeated.add(id);
    }
  }
  return { requests: distinctRequests(records).sort((a, b) => a.ts - b.ts), repeated };
}

function keyOf({ task, requests }: TimelineRecord): string {
  return documentKey(task, requests[0]!.id);
}

/** Claude Code's copies keep their times. Codex's have new times, but start at the same request. */
function marksOf({ requests }: TimelineRecord): string[] {
  const hours = new Set(requests.map(({ ts }) => Math.floor(ts / HOUR_MS)));
  return [requests[0]!.id, ...hours].map((mark) => documentKey(mark));
}

function markEntries(record: TimelineRecord): [string, string][] {
  const key = keyOf(record);
  return marksOf(record).map((mark) => [mark + key, key]);
}

/** Each request once, in its fullest form. */
function distinctRequests(records: TimelineRecord[]): ModelRequest[] {
  const byId = new Map<string, ModelRequest>();
  for (const { requests } of new Set(records)) {
    for (const request of requests) {
      const known = byId.get(request.id);
      if (!known || compareViews(request, known) > 0) byId.set(request.id, request);
    }
  }
  return [...byId.values()];
}

/** A subagent's file can repeat its parent's requests, and a progress record can lack usage or results. */
function compareViews(a: ModelRequest, b: ModelRequest): number {
  const carried = ({ results }: ModelRequest) => results.reduce((sum, { tokens = 0 }) => sum + tokens, 0);
  return (
    Number(!a.agent) - Number(!b.agent) ||
    (a.usage?.output ?? -1) - (b.usage?.output ?? -1) ||
    Number(!a.output_partial) - Number(!b.output_partial) ||
    Number(Boolean(a.parent)) - Number(Boolean(b.parent)) ||
    carried(a) - carried(b)
  );
}
