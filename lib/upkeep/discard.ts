import { forgetSightings } from "@/lib/merge/merge-sightings";
import { type Calls, FLAG, rowsWhere } from "@/lib/store/calls";
import type { WriteTx } from "@/lib/store/store";
import { deleteTimelines } from "@/lib/timeline/documents";

/** The time and key of each call that has one of the flags. */
export function flagged(calls: Calls, flags: number) {
  return Array.from(
    rowsWhere(calls.length, (row) => (calls.flags[row]! & flags) !== 0),
    (row) => ({ ts: calls.ts[row]!, key: calls.key[row]! }),
  );
}

/** Deletes the documents that go with calls that are no longer stored. */
export async function discardDocuments(tx: WriteTx, calls: Calls, withTimelines: boolean): Promise<void> {
  const sighted = flagged(calls, FLAG.sighted);
  if (sighted.length === 0) return;
  await forgetSightings(tx, sighted);
  if (withTimelines) await deleteTimelines(tx, calls.taskNames.slice(1));
}
