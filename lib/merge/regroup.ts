import type { CallEvent } from "@/lib/event/event";
import { combineViews, renewView } from "./combine-views";
import { callKeyOf, type Entry, entryKey, type StoredCall, viewsOf } from "./documents";
import { type Draft, tally } from "./draft";
import { groupViews } from "./group-views";
import { aliasesOf } from "./server-aliases";
import { firstId, identityOf, packView, type View } from "./view";

/** Divides the stored and the incoming views into calls afresh, and drafts what differs from what is stored. */
export function regroup(
  incoming: Map<number, View>,
  found: Map<string, Entry>,
  { merge, changes, aliases }: Draft,
): void {
  const stored = new Map<string, StoredCall>();
  const views = new Map<string, View>();
  for (const [key, entry] of found) {
    if (!Array.isArray(entry)) continue;
    stored.set(key, entry);
    const group = viewsOf(entry);
    for (const view of group) views.set(identityOf(view), view);
    tally(merge.bySource, group, -1);
  }
  const arrivals = admit(incoming, views);

  for (const group of groupViews([...views.values()])) {
    tally(merge.bySource, group, 1);
    const call = combineViews(group);
    const id = call.sighting.ids.toSorted()[0]!;
    const key = entryKey(id);
    const arrived = group.flatMap((view) => arrivals.get(view) ?? []);
    const isNewCall = arrived.length === group.length && arrived.every(({ isNew }) => isNew);
    const firstIndex = arrived.reduce((least, { index }) => Math.min(least, index), Infinity);
    if (isNewCall) merge.first[firstIndex] = true;

    const before = stored.get(key);
    const entry: StoredCall = [call.ts, ...group.map(packView)];
    const isUntouched = isSame(before, entry);
    if (!isUntouched) {
      changes.set(key, entry);
      for (const other of call.sighting.ids) if (other !== id) changes.set(entryKey(other), callKeyOf(key));
      aliases.push(...aliasesOf(call, group));
    }
    const outline = arrived.find((view) => view.outline && view.sizeRank >= call.sighting.size_rank)?.outline;
    if (
      isUntouched ||
      (before && !outline && isSame(factsOf(combineViews(viewsOf(before))), factsOf(call)))
    ) {
      stored.delete(key);
    } else {
      const event = { ...call.event, sighting: call.sighting, outline };
      merge.add.push({ event, ts: call.ts, key: callKeyOf(key), importId: call.importId });
      if (!isNewCall && arrived.length > 0) merge.improving.push(firstIndex);
    }
  }
  for (const [key, [ts]] of stored) merge.remove.push({ ts, key: callKeyOf(key) });

  for (const view of arrivals.keys()) {
    if (view.sighting.parent === undefined) continue;
    const key = entryKey(view.sighting.parent);
    const entry = changes.get(key) ?? found.get(key);
    if (entry === undefined || (typeof entry === "string" && firstId(view) < entry))
      changes.set(key, firstId(view));
  }
}

interface Arrival {
  /** The first place in the batch at which the view came. */
  index: number;
  isNew: boolean;
  outline: CallEvent["outline"];
  sizeRank: number;
}

/** Puts the incoming views among `views`, each in the place of its own earlier report. */
function admit(incoming: Map<number, View>, views: Map<string, View>): Map<View, Arrival> {
  const arrivals = new Map<View, Arrival>();
  incoming.forEach((view, index) => {
    const identity = identityOf(view);
    const older = views.get(identity);
    const current = older ? renewView(older, view) : view;
    const earlier = older && arrivals.get(older);
    if (older) arrivals.delete(older);
    const { outline } = view.event;
    views.set(identity, current);
    arrivals.set(current, earlier ?? { index, isNew: !older, outline, sizeRank: view.sighting.size_rank });
  });
  return arrivals;
}

/** A call without what only the merge needs. */
function factsOf(call: View): unknown {
  return packView({ ...call, sighting: { ids: [], name_rank: 0, size_rank: 0 } });
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
