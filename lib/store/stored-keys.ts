import { LRUCache } from "lru-cache";
import { BitFilter, FINE } from "./bit-filter";
import { type Calls, FLAG } from "./calls";
import { scan } from "./scan";
import { NO_FILTER } from "./select-rows";
import type { Block, ReadTx } from "./store";

export interface TimedKey {
  ts: number;
  key: number;
}

const FILTER_BYTES = 40 * 1024 * 1024;
const FILTER_KEPT_MS = 10_000;

/**
 * Finds repeats in the blocks themselves, which hold each call's time and key. Calls that arrive in order of time meet
 * one or two blocks. Others meet many again and again, so each block that was met lately has a filter that rules it out.
 */
export function createKeyFinder() {
  /** By block id. */
  const filters = new LRUCache<number, BitFilter>({
    maxSize: FILTER_BYTES,
    sizeCalculation: ({ words }) => words.byteLength + 500,
    ttl: FILTER_KEPT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  function remember({ length, ts, key }: Calls, block: Block): void {
    // Evicting would be futile, as a commit that needs this many filters needs them all.
    if (filters.has(block.id) || filters.calculatedSize + (length * FINE.bits) / 8 > FILTER_BYTES) return;
    const filter = new BitFilter(length, FINE);
    for (let row = 0; row < length; row++) filter.add(hashOf(ts[row]!, key[row]!));
    filters.set(block.id, filter);
  }

  /**
   * Says which keys are stored already, or come earlier in the list. It must run before its transaction adds a block,
   * whose id would be used again after a rollback.
   */
  return async (tx: ReadTx, keys: TimedKey[]): Promise<boolean[]> => {
    if (keys.length === 0) return [];
    const sorted = keys.map(({ ts, key }, index) => ({ ts, key, index }));
    sorted.sort((a, b) => a.ts - b.ts || a.key - b.key);
    const repeats = new Array<boolean>(keys.length).fill(false);
    const hashes = new Float64Array(keys.length);
    const wanted = new BitFilter(keys.length, FINE);
    for (const [at, { ts, key, index }] of sorted.entries()) {
      repeats[index] = at > 0 && sorted[at - 1]!.ts === ts && sorted[at - 1]!.key === key;
      hashes[at] = hashOf(ts, key);
      wanted.add(hashes[at]);
    }

    const mayHoldAny = ({ id, kind, firstMs, lastMs }: Block) => {
      const [from, to] = [firstFrom(sorted, firstMs, 0), firstFrom(sorted, lastMs + 1, 0)];
      if (kind === "summary" || from === to) return false;
      const filter = filters.get(id);
      for (let at = from; at < to; at++) if (!filter || filter.mayHave(hashes[at]!)) return true;
      return false;
    };
    const add = (calls: Calls, _: unknown, block: Block) => {
      const { length, ts, key, flags } = calls;
      for (let row = 0; row < length; row++) {
        if (!(flags[row]! & FLAG.timedKey) || !wanted.mayHave(hashOf(ts[row]!, key[row]!))) continue;
        const found = sorted[firstFrom(sorted, ts[row]!, key[row]!)];
        if (found && found.ts === ts[row] && found.key === key[row]) repeats[found.index] = true;
      }
      remember(calls, block);
    };
    const blocks = await tx.blocks({ fromMs: sorted[0]!.ts, toMs: sorted.at(-1)!.ts + 1 });
    await scan(tx, blocks.filter(mayHoldAny), NO_FILTER, [{ columns: ["ts", "key", "flags"], add }]);
    return repeats;
  };
}

export type KeyFinder = ReturnType<typeof createKeyFinder>;

/** Some senders use one id over and over, so the time counts too. */
function hashOf(ts: number, key: number): number {
  return Math.abs(key - (Math.imul(ts, 0x9e3779b1) >>> 0));
}

/** The position of the first key that does not sort before the given one. */
function firstFrom(sorted: TimedKey[], ts: number, key: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    const probe = sorted[middle]!;
    if (probe.ts < ts || (probe.ts === ts && probe.key < key)) low = middle + 1;
    else high = middle;
  }
  return low;
}
