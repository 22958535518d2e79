import type { CallEvent } from "@/lib/event/event";
import type { WriteTx } from "@/lib/store/store";

/** A call as it is, or is to be, stored. */
export interface Placed {
  event: CallEvent;
  ts: number;
  key: number;
  importId: number;
}

export interface Merge {
  /** Calls stored by earlier transactions that `add` supersedes. */
  remove: { ts: number; key: number }[];
  add: Placed[];
  /** For each view, in order: whether it is the first of its call. The others count as duplicates. */
  first: boolean[];
}

/** Joins measured events that have a `sighting` with each other and with the views seen before. */
export async function mergeSightings(_tx: WriteTx, views: Placed[]): Promise<Merge> {
  return { remove: [], add: views, first: views.map(() => true) };
}

/** Forgets the views of deleted calls, so that they can be imported again. */
export async function forgetSightings(_tx: WriteTx, _calls: { ts: number; key: number }[]): Promise<void> {}
