import { FLAG } from "./calls";
import { collection } from "./collection";
import { DAY_MS } from "./days";
import type { CallKey, ReadTx, WriteTx } from "./store";

/** When each event that came with an id and no time first arrived, by that UTC day and its key. */
const recent = collection<number>("recent");
const recentKey = (ms: number, key: number | "") =>
  `${String(Math.floor(ms / DAY_MS)).padStart(6, "0")}/${key}`;

export function keyOf({ ts, key, keyFlag }: { ts: number; key: number; keyFlag: number }): CallKey {
  return [keyFlag & FLAG.untimedKey ? 0 : ts, key];
}

/** Claims keys for ever, and says which were claimed before, in the store or earlier in the list. */
export async function findRepeats(tx: WriteTx, keys: CallKey[]): Promise<boolean[]> {
  const seen = new KeySet();
  const repeats = keys.map((key) => !seen.add(key));
  const held = keys.length > 0 ? await tx.claimKeys(keys.filter((_, index) => !repeats[index])) : [];
  if (held.length === 0) return repeats;
  const known = new KeySet(held);
  return keys.map((key, index) => repeats[index] || known.has(key));
}

/** The same for keys that are claimed for 24 hours. */
export async function findRecentRepeats(tx: WriteTx, keys: number[], nowMs: number): Promise<boolean[]> {
  const known = new Set([...(await postedAmong(tx, keys, nowMs)), ...(await importedAmong(tx, keys))]);
  const claimed = new Map<string, number>();
  const repeats = keys.map((key) => {
    const today = recentKey(nowMs, key);
    if (claimed.has(today) || known.has(key)) return true;
    claimed.set(today, nowMs);
    return false;
  });
  await recent.putMany(tx, claimed);
  return repeats;
}

/** Those keys of events with no time that were posted in the last 24 hours. */
export async function postedAmong(tx: ReadTx, keys: number[], nowMs: number): Promise<number[]> {
  if (keys.length === 0 || (await recent.range(tx, { limit: 1 })).size === 0) return [];
  const namesOf = (key: number) => [recentKey(nowMs, key), recentKey(nowMs - DAY_MS, key)];
  const known = await recent.getMany(tx, keys.flatMap(namesOf));
  return keys.filter((key) => namesOf(key).some((name) => (known.get(name) ?? 0) > nowMs - DAY_MS));
}

/** Those that came in a file. They stand at time 0, and claiming them is the store's only way to look them up. */
async function importedAmong(tx: WriteTx, keys: number[]): Promise<number[]> {
  if (keys.length === 0 || (await tx.listKeys(null, 1))[0]?.[0] !== 0) return [];
  const asked = [...new Set(keys)].map((key): CallKey => [0, key]);
  const held = new Set((await tx.claimKeys(asked)).map(([, key]) => key));
  await tx.releaseKeys(asked.filter(([, key]) => !held.has(key)));
  return [...held];
}

export async function expiredRecentKeys(tx: ReadTx, nowMs: number): Promise<string[]> {
  return [...(await recent.range(tx, { to: recentKey(nowMs - DAY_MS, ""), limit: 50_000 })).keys()];
}

export const forgetRecentKeys = recent.delete;

/** A set of call keys. Two keys rarely share a hash, so it is kept by hash. */
export class KeySet {
  private readonly times = new Map<number, number | Set<number>>();

  constructor(keys: CallKey[] = []) {
    for (const key of keys) this.add(key);
  }

  has([ts, hash]: CallKey): boolean {
    const times = this.times.get(hash);
    return typeof times === "object" ? times.has(ts) : times === ts;
  }

  /** False if it was there already. */
  add(key: CallKey): boolean {
    const [ts, hash] = key;
    const times = this.times.get(hash);
    if (times === undefined) this.times.set(hash, ts);
    else if (this.has(key)) return false;
    else this.times.set(hash, (typeof times === "object" ? times : new Set([times])).add(ts));
    return true;
  }
}
