import { once } from "@/lib/memoize";
import { BitFilter, ROUGH } from "./bit-filter";
import { BLOCK_CALLS, type BlockData, type PartName, taskHashesOf } from "./call-blocks";
import { expandColumn } from "./columns";
import type { Block } from "./store";

export interface ScanFilter {
  fromMs: number;
  toMs: number;
  /** 1 at the id of each series to keep; null keeps all. */
  series: Uint8Array | null;
  /** Only the calls of these task hashes, and those at these places. */
  only?: { tasks: Set<number>; places: number[] };
}

export const NO_FILTER: ScanFilter = { fromMs: 0, toMs: Number.MAX_SAFE_INTEGER, series: null };

const EVERY_ROW = new Int32Array(BLOCK_CALLS).map((_, row) => row);
/** Shared, as a block's rows are chosen in one go. */
const ids = new Int32Array(BLOCK_CALLS);
const times = new Float64Array(BLOCK_CALLS);

/** Says which parts of a block decide whether its rows pass a filter, and then which rows do. */
export function createSelector({ fromMs, toMs, series, only }: ScanFilter) {
  const kept = once(() => new Int32Array(BLOCK_CALLS));
  const straddles = (block: Block) => block.firstMs < fromMs || block.lastMs >= toMs;
  const rowsByBlock = new Map<number, number[]>();
  for (const place of only?.places ?? []) {
    const id = Math.floor(place / BLOCK_CALLS);
    rowsByBlock.get(id)?.push(place % BLOCK_CALLS) ?? rowsByBlock.set(id, [place % BLOCK_CALLS]);
  }
  // A `Set` of 53-bit numbers is slow to ask, and nearly every task is unwanted. The spare room keeps mistakes rare.
  const mayBeWanted = new BitFilter(8 * (only?.tasks.size ?? 0), ROUGH);
  for (const hash of only?.tasks ?? []) mayBeWanted.add(hash);

  return {
    parts: (block: Block): PartName[] => [
      ...(straddles(block) ? (["ts"] as const) : []),
      ...(series ? (["series"] as const) : []),
      ...(only ? (["task", "taskHashes"] as const) : []),
    ],

    /** Valid until the next call. */
    rows(block: Block, data: BlockData): Int32Array {
      let rows: Int32Array = EVERY_ROW.subarray(0, block.calls);
      const numbersOf = (name: "task" | "series") => expandColumn(data[name], ids.subarray(0, block.calls));
      if (only) {
        const hashes = taskHashesOf(data);
        const isWanted = new Uint8Array(hashes.length + 1);
        for (let at = 0; at < hashes.length; at++)
          if (mayBeWanted.mayHave(hashes[at]!) && only.tasks.has(hashes[at]!)) isWanted[at] = 1;
        const placed = rowsByBlock.get(block.id) ?? [];
        if (placed.length === 0 && !isWanted.includes(1)) return rows.subarray(0, 0);
        // A row at a wanted place passes as if it were of one more task.
        const positions = numbersOf("task");
        for (const row of placed) positions[row] = hashes.length;
        isWanted[hashes.length] = 1;
        rows = keepMarked(rows, positions, isWanted, kept());
      }
      if (series) rows = keepMarked(rows, numbersOf("series"), series, kept());
      if (straddles(block))
        rows = keepBetween(rows, expandColumn(data.ts, times.subarray(0, block.calls)), fromMs, toMs, kept());
      return rows;
    },
  };
}

/** These two write every row and count only those that pass, as a branch would be mispredicted half of the time. */
function keepMarked(rows: Int32Array, ids: Int32Array, marks: Uint8Array, kept: Int32Array): Int32Array {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    kept[count] = row;
    count += marks[ids[row]!]!;
  }
  return kept.subarray(0, count);
}

function keepBetween(
  rows: Int32Array,
  times: Float64Array,
  fromMs: number,
  toMs: number,
  kept: Int32Array,
): Int32Array {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    kept[count] = row;
    count += Number(times[row]! >= fromMs) & Number(times[row]! < toMs);
  }
  return kept.subarray(0, count);
}
