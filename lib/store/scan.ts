import { setImmediate as nextTurn } from "node:timers/promises";
import { type BlockData, countCalls, type PartName, readBlocks, taskHashesOf } from "./call-blocks";
import { allocateCalls, type Calls, COLUMNS, type ColumnName } from "./calls";
import { expandColumn, gatherColumn } from "./columns";
import type { Block, ReadTx } from "./store";

/** The most calls that one block holds, and that a scan hands over at a time. */
export const BLOCK_CALLS = 32_768;
const BATCH_CALLS = 4 * BLOCK_CALLS;
const EVERY_ROW = new Int32Array(BLOCK_CALLS).map((_, row) => row);

/** The last scan's buffer. Fresh memory is slow to touch, and stale buffers would pile up between collections. */
const spareMemory: Float64Array[] = [];

/** Something that is worked out from raw calls. Several can share one scan. */
export interface Collector {
  columns: readonly ColumnName[];
  /** `places` tells where each call is stored, for `ScanFilter`. The arguments are reused after it returns. */
  add(calls: Calls, places: Float64Array, tasks: BatchTasks): void;
}

/** For adding up by task without a hash table: a call's `task` is `hashes[slots[row]]`. A hash can have several slots. */
export interface BatchTasks {
  slots: Int32Array;
  hashes: Float64Array;
  count: number;
}

export interface ScanFilter {
  fromMs: number;
  toMs: number;
  /** 1 at the id of each series to keep; null keeps all. */
  series: Uint8Array | null;
  /** Only the calls of these task hashes, and those at these places. */
  only?: { tasks: Set<number>; places: number[] };
}

export const NO_FILTER: ScanFilter = { fromMs: 0, toMs: Number.MAX_SAFE_INTEGER, series: null };

/** Streams the matching calls of some blocks through the collectors, in bounded memory. */
export async function scan(
  tx: ReadTx,
  blocks: Block[],
  filter: ScanFilter,
  collectors: Collector[],
): Promise<void> {
  const names = [...new Set(collectors.flatMap(({ columns }) => columns))];
  const wanted: PartName[] = names.includes("task") ? [...names, "taskHashes"] : names;
  const capacity = Math.min(countCalls(blocks), BATCH_CALLS);
  const memory = spareMemory.pop() ?? new Float64Array(BATCH_CALLS * (COLUMNS.length + 1));
  const places = memory.subarray(0, capacity);
  const calls = allocateCalls(capacity, names, memory.subarray(capacity));
  const tasks = {
    slots: new Int32Array(capacity),
    hashes: new Float64Array(capacity + blocks.length),
    count: 0,
  };
  const select = createSelector(filter, Math.min(capacity, BLOCK_CALLS));
  calls.length = 0;
  const flush = () => {
    if (calls.length > 0) for (const collector of collectors) collector.add(calls, places, tasks);
    calls.length = 0;
    tasks.count = 0;
  };

  for (const group of readingGroups(blocks)) {
    // What decides comes first, so that a block with no match costs little. The log's blocks come whole anyway.
    const deciding = group[0]!.kind === "log" ? wanted : select.parts(group[0]!);
    for (const [index, data] of (await readBlocks(tx, group, deciding)).entries()) {
      const block = group[index]!;
      const rows = select.rows(block, data);
      if (rows.length === 0) continue;
      const missing = wanted.filter((name) => !(name in data));
      if (missing.length > 0) Object.assign(data, (await readBlocks(tx, [block], missing))[0]);
      const hashes = names.includes("task") ? taskHashesOf(data) : null;
      if (
        calls.length + rows.length > capacity ||
        tasks.count + (hashes?.length ?? 0) > tasks.hashes.length
      ) {
        flush();
        // The driver frees what it has read only between turns of the event loop.
        await nextTurn();
      }
      const start = calls.length;
      append(calls, places, names, block, data, rows);
      if (hashes) resolveTasks(calls, start, hashes, tasks);
    }
  }
  flush();
  spareMemory[0] = memory;
}

function readingGroups(blocks: Block[]): Block[][] {
  const log = blocks.filter(({ kind }) => kind === "log");
  const days = blocks.filter(({ kind }) => kind === "calls").map((block) => [block]);
  return log.length > 0 ? [...days, log] : days;
}

function append(
  calls: Calls,
  places: Float64Array,
  names: ColumnName[],
  block: Block,
  data: BlockData,
  rows: Int32Array,
): void {
  const start = calls.length;
  calls.length += rows.length;
  for (const name of names) {
    const target = calls[name].subarray(start, calls.length);
    if (rows.length === block.calls) expandColumn(data[name], target);
    else gatherColumn(data[name], rows, target);
  }
  const firstPlace = block.id * BLOCK_CALLS;
  for (let i = 0; i < rows.length; i++) places[start + i] = firstPlace + rows[i]!;
}

/** Turns positions in one block's list of tasks into hashes and slots. */
function resolveTasks({ task, length }: Calls, start: number, hashes: Float64Array, tasks: BatchTasks): void {
  const { slots, count } = tasks;
  for (let row = start; row < length; row++) {
    const position = task[row]! | 0;
    slots[row] = count + position;
    task[row] = hashes[position]!;
  }
  tasks.hashes.set(hashes, count);
  tasks.count += hashes.length;
}

function createSelector({ fromMs, toMs, series, only }: ScanFilter, capacity: number) {
  const kept = new Int32Array(capacity);
  const values = new Float64Array(capacity);
  const straddles = (block: Block) => block.firstMs < fromMs || block.lastMs >= toMs;
  const places = new Set(only?.places);
  const blocksWithPlaces = new Set(only?.places.map((place) => Math.floor(place / BLOCK_CALLS)));

  return {
    parts: (block: Block): PartName[] => [
      ...(straddles(block) ? (["ts"] as const) : []),
      ...(series ? (["series"] as const) : []),
      ...(only ? (["task", "taskHashes"] as const) : []),
    ],

    rows(block: Block, data: BlockData): Int32Array {
      let rows = EVERY_ROW.subarray(0, block.calls);
      const narrow = (name: ColumnName, keep: (value: number, row: number) => boolean) => {
        expandColumn(data[name], values.subarray(0, block.calls));
        let count = 0;
        for (let i = 0; i < rows.length; i++) if (keep(values[rows[i]!]!, rows[i]!)) kept[count++] = rows[i]!;
        rows = kept.subarray(0, count);
      };
      if (only) {
        const isWanted = Array.from(taskHashesOf(data), (hash) => only.tasks.has(hash));
        const hasPlaces = blocksWithPlaces.has(block.id);
        if (!hasPlaces && !isWanted.includes(true)) return rows.subarray(0, 0);
        narrow(
          "task",
          (position, row) => isWanted[position]! || (hasPlaces && places.has(block.id * BLOCK_CALLS + row)),
        );
      }
      if (series) narrow("series", (id) => series[id | 0] === 1);
      if (straddles(block)) narrow("ts", (ts) => ts >= fromMs && ts < toMs);
      return rows;
    },
  };
}
