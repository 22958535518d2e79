import { collection } from "./collection";
import { DAY_MS } from "./days";
import type { ReadTx, WriteTx } from "./store";

/** The keys of events that came with an id and no time, which no search by time could find again. */

/** When each posted one first arrived, by that UTC day and its key. */
const posted = collection<number>("posted");
const postedName = (ms: number, key: number | "") =>
  `${String(Math.floor(ms / DAY_MS)).padStart(6, "0")}/${key}`;
/** Those that came in a file stay for ever, even past the retention period. */
const imported = collection<1>("imported");

/** Says which keys are known, or come earlier in the list, and notes the others: for 24 hours, unless from a file. */
export async function claimUntimedKeys(
  tx: WriteTx,
  keys: { key: number; fromFile: boolean }[],
  nowMs: number,
): Promise<boolean[]> {
  if (keys.length === 0) return [];
  const known = await knownAmong(tx, [...new Set(keys.map(({ key }) => key))], nowMs);
  const repeats = keys.map(({ key }) => known.size === known.add(key).size);
  const fresh = (inFile: boolean) => keys.filter(({ fromFile }, at) => !repeats[at] && fromFile === inFile);
  await imported.putMany(
    tx,
    fresh(true).map(({ key }) => [String(key), 1]),
  );
  await posted.putMany(
    tx,
    fresh(false).map(({ key }) => [postedName(nowMs, key), nowMs]),
  );
  return repeats;
}

async function knownAmong(tx: ReadTx, keys: number[], nowMs: number): Promise<Set<number>> {
  const namesOf = (key: number) => [postedName(nowMs, key), postedName(nowMs - DAY_MS, key)];
  // Few databases have both kinds.
  const inFiles = (await imported.isEmpty(tx)) ? null : await imported.getMany(tx, keys.map(String));
  const times = (await posted.isEmpty(tx)) ? null : await posted.getMany(tx, keys.flatMap(namesOf));
  const wasPosted = (key: number) => namesOf(key).some((name) => (times?.get(name) ?? 0) > nowMs - DAY_MS);
  return new Set(keys.filter((key) => inFiles?.has(String(key)) || (times?.size && wasPosted(key))));
}

/** Lets deleted rows be imported again. */
export function forgetImportedKeys(tx: WriteTx, keys: number[]): Promise<void> {
  return imported.delete(tx, keys.map(String));
}

export async function expiredPostedKeys(tx: ReadTx, nowMs: number): Promise<string[]> {
  return [...(await posted.range(tx, { to: postedName(nowMs - DAY_MS, ""), limit: 50_000 })).keys()];
}

export const forgetPostedKeys = posted.delete;
