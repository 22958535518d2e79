import type { CallEvent } from "@/lib/event/event";
import type { WriteTx } from "@/lib/store/store";
import { combineViews, renewView } from "./combine-views";
import { callKeyOf, type Entry, entries, entryKey, loadEntries, type StoredCall } from "./documents";
import { groupViews } from "./group-views";
import { aliasesOf, type ServerAlias, saveServerAliases } from "./server-aliases";
import { firstId, identityOf, packView, unpackView, type View } from "./view";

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
  /** The change in how many calls each source has seen, and in how many of them it gave no size for. */
  bySource: Map<string | undefined, { calls: number; unsized: number }>;
}

/** Joins measured events that have a `sighting` with each other and with the views seen before. */
export async function mergeSightings(tx: WriteTx, placed: Placed[]): Promise<Merge> {
  const incoming = placed.map(
    ({ event, ts, importId }): View => ({ event, sighting: event.sighting!, ts, importId }),
  );
  const wanted = new Set<string>();
  for (const { sighting } of incoming) {
    for (const id of sighting.ids) wanted.add(entryKey(id));
    if (sighting.parent !== undefined) wanted.add(entryKey(sighting.parent));
  }
  const found = await loadEntries(tx, wanted);

  const merge: Merge = { remove: [], add: [], first: incoming.map(() => false), bySource: new Map() };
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

  const changes = new Map<string, Entry>();
  const aliases: ServerAlias[] = [];
  for (const group of groupViews([...views.values()])) {
    tally(merge.bySource, group, 1);
    const call = combineViews(group);
    const id = call.sighting.ids.reduce((least, other) => (other < least ? other : least));
    const key = entryKey(id);
    const arrived = group.flatMap((view) => arrivals.get(view) ?? []);
    if (arrived.length === group.length && arrived.every(({ isNew }) => isNew))
      merge.first[arrived.reduce((least, { index }) => Math.min(least, index), Infinity)] = true;

    const before = stored.get(key);
    const entry: StoredCall = [call.ts, ...group.map(packView)];
    if (before && isSame(before, entry)) {
      stored.delete(key);
      continue;
    }
    changes.set(key, entry);
    aliases.push(...aliasesOf(call, group));
    for (const other of call.sighting.ids) if (other !== id) changes.set(entryKey(other), callKeyOf(key));
    const outline = arrived.find((view) => view.outline && view.sizeRank >= call.sighting.size_rank)?.outline;
    if (
      before?.[0] === call.ts &&
      !outline &&
      isSame(factsOf(combineViews(viewsOf(before))), factsOf(call))
    ) {
      stored.delete(key);
      continue;
    }
    const event = { ...call.event, id, sighting: call.sighting, outline };
    merge.add.push({ event, ts: call.ts, key: callKeyOf(key), importId: call.importId });
  }
  for (const [key, [ts]] of stored) merge.remove.push({ ts, key: callKeyOf(key) });

  for (const view of arrivals.keys()) {
    if (view.sighting.parent === undefined) continue;
    const key = entryKey(view.sighting.parent);
    const entry = changes.get(key) ?? found.get(key);
    if (entry === undefined || (typeof entry === "string" && firstId(view) < entry))
      changes.set(key, firstId(view));
  }
  await entries.putMany(tx, changes);
  await saveServerAliases(tx, aliases);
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

interface Arrival {
  /** The first place in the batch at which the view came. */
  index: number;
  isNew: boolean;
  outline: CallEvent["outline"];
  sizeRank: number;
}

/** Puts the incoming views among `views`, each in the place of its own earlier report. */
function admit(incoming: View[], views: Map<string, View>): Map<View, Arrival> {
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

function tally(bySource: Merge["bySource"], call: View[], step: 1 | -1): void {
  const sized = new Map<string | undefined, boolean>();
  for (const { event } of call) {
    sized.set(event.source, sized.get(event.source) || (event.res_bytes ?? event.res_tokens) !== undefined);
  }
  for (const [source, isSized] of sized) {
    const { calls = 0, unsized = 0 } = bySource.get(source) ?? {};
    bySource.set(source, { calls: calls + step, unsized: unsized + (isSized ? 0 : step) });
  }
}

function viewsOf([, ...views]: StoredCall): View[] {
  return views.map(unpackView);
}

/** A call without what only the merge needs. */
function factsOf(call: View): unknown {
  return packView({ ...call, sighting: { ids: [], name_rank: 0, size_rank: 0 } });
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
