import type { CallEvent } from "@/lib/event/event";
import type { Entry } from "./documents";
import type { ServerAlias } from "./server-aliases";
import type { View } from "./view";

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
  /** These have keys of their own, which do not depend on the view that came first. */
  add: Placed[];
  /** For each view, in order: whether it is the first of its call. The others count as duplicates. */
  first: boolean[];
  /** One view for each stored call that this batch has made more complete. */
  improving: number[];
  /** The change in how many calls each source has seen, and in how many of them it gave no size for. */
  bySource: Map<string | undefined, { calls: number; unsized: number }>;
}

/** What a batch will write. */
export interface Draft {
  merge: Merge;
  changes: Map<string, Entry>;
  aliases: ServerAlias[];
}

/** Counts a call for each of its sources, or takes it back. */
export function tally(bySource: Merge["bySource"], call: View[], step: 1 | -1): void {
  const sized = new Map<string | undefined, boolean>();
  for (const { event } of call) {
    sized.set(event.source, sized.get(event.source) || (event.res_bytes ?? event.res_tokens) !== undefined);
  }
  for (const [source, isSized] of sized) {
    const { calls = 0, unsized = 0 } = bySource.get(source) ?? {};
    bySource.set(source, { calls: calls + step, unsized: unsized + (isSized ? 0 : step) });
  }
}
