import type { DroppedRecord } from "@/lib/event/event";
import type { SourceStatus } from "@/lib/query/answers";
import { collection, documentKey } from "./collection";
import type { State } from "./state";
import type { WriteTx } from "./store";

/** Senders choose their own `source`, and the list is part of a document that each commit writes. */
const MAX_SOURCES = 32;

const droppedSoFar = collection<number>("dropped");

/** The entry of a source in the state, to be changed in place. */
export function statusOf(state: State, name = "api"): SourceStatus {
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
