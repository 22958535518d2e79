import type { WriteTx } from "@/lib/store/store";
import { callKeyOf, entries, entryKey, loadEntries, viewsOf } from "./documents";
import { type Draft, type Merge, type Placed, tally } from "./draft";
import { regroup } from "./regroup";
import { saveServerAliases } from "./server-aliases";
import { firstId, packView, type View } from "./view";

export type { Merge, Placed };

/** Joins measured events that have a `sighting` with each other and with the views seen before. */
export async function mergeSightings(tx: WriteTx, placed: Placed[]): Promise<Merge> {
  const keys = placed.map(({ event }) => {
    const { ids, parent } = event.sighting!;
    return (parent === undefined ? ids : [...ids, parent]).map(entryKey);
  });
  const isShared = new Map<string, boolean>();
  for (const own of keys) for (const key of own) isShared.set(key, isShared.has(key));
  const found = await loadEntries(tx, isShared.keys());

  const merge: Merge = {
    remove: [],
    add: [],
    first: placed.map(() => false),
    improving: [],
    bySource: new Map(),
  };
  const draft: Draft = { merge, changes: new Map(), aliases: [] };
  const linked = new Map<number, View>();
  placed.forEach(({ event, ts, importId }, index) => {
    const view = { event, sighting: event.sighting!, ts, importId };
    const own = keys[index]!;
    if (view.sighting.ids.length > 1 || own.some((key) => isShared.get(key) || found.has(key))) {
      linked.set(index, view);
      return;
    }
    // Nearly all of a first import takes this short cut for a view that meets no other.
    const [key, parentKey] = own as [string, string?];
    draft.changes.set(key, [ts, packView(view)]);
    if (parentKey) draft.changes.set(parentKey, firstId(view));
    merge.add.push({ event, ts, key: callKeyOf(key), importId });
    merge.first[index] = true;
    tally(merge.bySource, [view], 1);
  });
  regroup(linked, found, draft);
  await entries.putMany(tx, draft.changes);
  await saveServerAliases(tx, draft.aliases);
  return merge;
}

/** Forgets the views of deleted calls, so that they can be imported again. Other calls are passed over. */
export async function forgetSightings(tx: WriteTx, calls: { ts: number; key: number }[]): Promise<void> {
  const times = new Map(calls.map(({ ts, key }) => [entryKey(key), ts]));
  const ids = new Set<string>();
  const parents = new Set<string>();
  for (const [key, entry] of await entries.getMany(tx, [...times.keys()])) {
    if (!Array.isArray(entry) || entry[0] !== times.get(key)) continue;
    for (const { sighting } of viewsOf(entry)) {
      for (const id of sighting.ids) ids.add(id);
      if (sighting.parent !== undefined) parents.add(entryKey(sighting.parent));
    }
  }
  const keys = Array.from(ids, entryKey);
  for (const [key, entry] of await entries.getMany(tx, [...parents])) {
    if (typeof entry === "string" && ids.has(entry)) keys.push(key);
  }
  await entries.delete(tx, keys);
}
