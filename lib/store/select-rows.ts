import { BitFilter } from "./bit-filter";
import { BLOCK_CALLS, type BlockData, type PartName, taskHashesOf } from "./call-blocks";
import type { ColumnName } from "./calls";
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
const values = new Float64Array(BLOCK_CALLS);

/** Says which parts of a block decide whether its rows pass a filter, and then which rows do. */
export function createSelector({ fromMs, toMs, series, only }: ScanFilter) {
  let kept: Int32Array | undefined;
  const straddles = (block: Block) => block.firstMs < fromMs || block.lastMs >= toMs;
  const places = new Set(only?.places);
  const blocksWithPlaces = new Set(only?.places.map((place) => Math.floor(place / BLOCK_CALLS)));
  // A `Set` of 53-bit numbers is slow to ask, and nearly every task is unwanted.
  const mayBeWanted = new BitFilter(only?.tasks.size ?? 0, 64);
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
      const narrow = (name: ColumnName, keep: (value: number, row: number) => boolean) => {
        kept ??= new Int32Array(BLOCK_CALLS);
        expandColumn(data[name], values.subarray(0, block.calls));
        let count = 0;
        for (let i = 0; i < rows.length; i++) if (keep(values[rows[i]!]!, rows[i]!)) kept[count++] = rows[i]!;
        rows = kept.subarray(0, count);
      };
      if (only) {
        const hashes = taskHashesOf(data);
        const isWanted = new Uint8Array(hashes.length);
        for (let at = 0; at < hashes.length; at++)
          if (mayBeWanted.mayHave(hashes[at]!) && only.tasks.has(hashes[at]!)) isWanted[at] = 1;
        const hasPlaces = blocksWithPlaces.has(block.id);
        if (!hasPlaces && !isWanted.includes(1)) return rows.subarray(0, 0);
        narrow(
          "task",
          (position, row) =>
            isWanted[position | 0] === 1 || (hasPlaces && places.has(block.id * BLOCK_CALLS + row)),
        );
      }
      if (series) narrow("series", (id) => series[id | 0] === 1);
      if (straddles(block)) narrow("ts", (ts) => ts >= fromMs && ts < toMs);
      return rows;
    },
  };
}
