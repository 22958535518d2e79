import { hash53 } from "@/lib/hash";
import { collection } from "@/lib/store/collection";
import type { ReadTx } from "@/lib/store/store";
import { type PackedView, unpackView, type View } from "./view";

/** The views of a call, and the time under which it is stored. */
export type StoredCall = [ts: number, ...views: PackedView[]];

/**
 * What is known of one id. The least id of a call holds the call, and its hash is the call's key. Its other ids
 * hold that key. An id so far seen only as a parent holds the id of the child that it will join.
 */
export type Entry = StoredCall | number | string;

export const entries = collection<Entry>("sighting");

export function entryKey(idOrCallKey: string | number): string {
  const hash = typeof idOrCallKey === "string" ? hash53(idOrCallKey) : idOrCallKey;
  // In two halves, as small integers convert several times faster.
  const low = hash % 36 ** 5;
  return ((hash - low) / 36 ** 5).toString(36) + low.toString(36).padStart(5, "0");
}

export function callKeyOf(key: string): number {
  return Number.parseInt(key, 36);
}

/** The entries at `keys`, and those that they lead to: a parent to its child, and an id to its call. */
export async function loadEntries(tx: ReadTx, keys: Iterable<string>): Promise<Map<string, Entry>> {
  const found = await entries.getMany(tx, [...keys]);
  for (let hop = 0; hop < 2; hop++) {
    const next = new Set<string>();
    for (const entry of found.values()) if (!Array.isArray(entry)) next.add(entryKey(entry));
    const missing = [...next].filter((key) => !found.has(key));
    for (const [key, entry] of await entries.getMany(tx, missing)) found.set(key, entry);
  }
  return found;
}

export function viewsOf([, ...views]: StoredCall): View[] {
  return views.map(unpackView);
}
