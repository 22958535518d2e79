import { reusable } from "@/lib/garbage";
import { BLOCK_CALLS, type BlockData, type PartName, readBlocks, taskHashesOf } from "./call-blocks";
import { allocateCalls, type Calls, type ColumnName } from "./calls";
import { expandColumn, gather } from "./columns";
import { createSelector, type ScanFilter } from "./select-rows";
import type { Block, ReadTx } from "./store";

/** Something that is worked out from raw calls. Several can share one scan. */
export interface Collector {
  /** `task` brings `taskHashes` with it. */
  columns: readonly Exclude<PartName, "taskNames">[];
  /**
   * Gets one block's matching calls, which it must neither change nor keep. `placeOf` tells where a row is stored,
   * for `ScanFilter`.
   */
  add(calls: Calls, placeOf: (row: number) => number, block: Block): void;
}

/** Room for one block. `fills` has the number that a column is full of, if any. */
const rooms = reusable(() => ({ room: allocateCalls(BLOCK_CALLS), fills: new Map<ColumnName, number>() }));

/** Streams the matching calls of some blocks through the collectors, in bounded memory. */
export async function scan(
  tx: ReadTx,
  blocks: Block[],
  filter: ScanFilter,
  collectors: Collector[],
): Promise<void> {
  const asked = new Set(collectors.flatMap(({ columns }) => columns));
  if (asked.has("task")) asked.add("taskHashes");
  const names = [...asked].filter((name) => name !== "taskHashes");
  const { room, fills } = rooms.take();
  const calls = allocateCalls(0);
  const select = createSelector(filter);

  function columnOf(name: ColumnName, data: BlockData, rows: Int32Array, { calls }: Block) {
    const whole = rows.length === calls;
    const { offsets, base } = data[name];
    const target = room[name];
    if (offsets.length === 0) {
      if (fills.get(name) !== base) target.fill(base);
      fills.set(name, base);
      return target;
    }
    if (whole && base === 0 && offsets.constructor === target.constructor) return offsets;
    fills.delete(name);
    const all = expandColumn(data[name], target.subarray(0, calls));
    return whole ? all : gather(all, rows, all);
  }

  for (const group of readingGroups(blocks)) {
    // What decides comes first, so that a block with no match costs little. Small blocks are read in one go.
    const first = [...group.flatMap(select.parts), ...(group.length > 1 ? asked : [])];
    for (const [index, data] of (await readBlocks(tx, group, [...new Set(first)])).entries()) {
      const block = group[index]!;
      const rows = select.rows(block, data);
      if (rows.length === 0) continue;
      const missing = [...asked].filter((name) => !(name in data));
      if (missing.length > 0) Object.assign(data, (await readBlocks(tx, [block], missing))[0]);
      calls.length = rows.length;
      for (const name of names) calls[name] = columnOf(name, data, rows, block) as never;
      if (asked.has("taskHashes")) calls.taskHashes = taskHashesOf(data);
      const placeOf = (row: number) => block.id * BLOCK_CALLS + rows[row]!;
      for (const collector of collectors) collector.add(calls, placeOf, block);
    }
  }
  rooms.giveBack({ room, fills });
}

/** Runs of blocks that together are no larger than a full one. */
function readingGroups(blocks: Block[]): Block[][] {
  const groups: Block[][] = [];
  let room = 0;
  for (const block of blocks) {
    if (block.calls > room) {
      groups.push([]);
      room = BLOCK_CALLS;
    }
    groups.at(-1)!.push(block);
    room -= block.calls;
  }
  return groups;
}
