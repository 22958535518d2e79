import { type Column, expandColumn, gather } from "./columns";

/** The stored columns of a call. Their order is part of the storage format. */
export const COLUMNS = [
  "ts",
  "key",
  "series",
  "task",
  "flags",
  "resBytes",
  "reqBytes",
  "durationUs",
  "tokens",
  "imageTokens",
  "textChars",
  "textBytes",
  "textParts",
  "deliveredTokens",
  "measuredSends",
  "measuredNanoUsd",
  "importId",
] as const;

export type ColumnName = (typeof COLUMNS)[number];

/** Those whose numbers can pass 2^31. */
const WIDE = ["ts", "key", "durationUs", "measuredNanoUsd"] as const;
type WideColumn = (typeof WIDE)[number];

/** In any column of sizes. */
export const UNKNOWN = -1;
/** The first position in every list of tasks, and its hash: the call is a task of its own. */
export const NO_TASK = 0;

export const FLAG = {
  error: 1,
  uncertain: 2,
  taskAssumed: 4,
  /** Another call is a repeat of this one if it has the same time and key, or the same key and no time either. */
  timedKey: 8,
  untimedKey: 16,
  sighted: 32,
} as const;
/** Above the flags lie two bits for the index in `BASES`, then two for the observed outcome's in `OUTCOMES`, plus 1. */
export const BASIS_SHIFT = 6;
export const OUTCOME_SHIFT = 8;

/** Some calls, column by column. The arrays may be longer than `length`. */
export type Calls = Record<WideColumn, Float64Array> &
  Record<Exclude<ColumnName, WideColumn>, Int32Array> & {
    length: number;
    /** `task` holds positions in these two lists. A scan leaves out the names. */
    taskHashes: Float64Array;
    taskNames: string[];
  };

const ONLY_NO_TASK = Float64Array.of(NO_TASK);

export function allocateCalls(length: number, names: readonly ColumnName[] = COLUMNS): Calls {
  const typeOf = (name: ColumnName) => (WIDE.some((wide) => wide === name) ? Float64Array : Int32Array);
  // An odd number of cache lines each, or a row's numbers would all compete for one place in the processor's cache.
  const bytesOf = (name: ColumnName) => 64 * (Math.ceil((length * typeOf(name).BYTES_PER_ELEMENT) / 64) | 1);
  const memory = new ArrayBuffer(names.reduce((sum, name) => sum + bytesOf(name), 0));
  const calls: Record<string, unknown> = { length, taskHashes: ONLY_NO_TASK, taskNames: [""] };
  let at = 0;
  for (const name of COLUMNS) {
    calls[name] = new (typeOf(name))(memory, at, names.includes(name) ? length : 0);
    if (names.includes(name)) at += bytesOf(name);
  }
  // V8 keeps an object that was built key by key as a hash table. A copy is several times as quick to read.
  return { ...calls } as Calls;
}

/** The given rows, in their order, and only their tasks, each once. */
export function takeCalls(calls: Calls, rows: Int32Array): Calls {
  const taken = allocateCalls(rows.length);
  for (const name of COLUMNS) gather(calls[name], rows, taken[name]);
  const { task, taskNames } = taken;
  const byHash = new Map([[NO_TASK, NO_TASK]]);
  const moved = new Int32Array(calls.taskHashes.length).fill(-1);
  for (let row = 0; row < task.length; row++) {
    const from = task[row]!;
    if (moved[from] === -1) {
      const hash = calls.taskHashes[from]!;
      moved[from] = byHash.get(hash) ?? taskNames.push(calls.taskNames[from]!) - 1;
      byHash.set(hash, moved[from]);
    }
    task[row] = moved[from]!;
  }
  taken.taskHashes = Float64Array.from(byHash.keys());
  return taken;
}

/** Some stored or loaded calls, as `joinCalls` takes them. */
export interface CallRun extends Pick<Calls, "length" | "taskHashes" | "taskNames"> {
  column(name: ColumnName): Column;
}

export function runOf(calls: Calls): CallRun {
  return { ...calls, column: (name) => ({ offsets: calls[name].subarray(0, calls.length), base: 0 }) };
}

/** One after the other, in the columns of `room` if they fit. A task that is in several runs is listed several times. */
export function joinCalls(runs: CallRun[], room?: Calls): Calls {
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  const calls = room && length <= room.length ? { ...room, length, taskNames: [""] } : allocateCalls(length);
  calls.taskHashes = new Float64Array(runs.reduce((sum, run) => sum + run.taskNames.length - 1, 1));
  let start = 0;
  for (const { column, taskHashes, taskNames, ...run } of runs) {
    const end = start + run.length;
    for (const name of COLUMNS) expandColumn(column(name), calls[name].subarray(start, end));
    const earlierTasks = calls.taskNames.length - 1;
    for (let row = start; row < end; row++) if (calls.task[row] !== NO_TASK) calls.task[row]! += earlierTasks;
    calls.taskHashes.set(taskHashes.subarray(1), earlierTasks + 1);
    for (const name of taskNames.slice(1)) calls.taskNames.push(name);
    start = end;
  }
  return calls;
}

export function rowsWhere(length: number, keep: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(length);
  let count = 0;
  for (let row = 0; row < length; row++) if (keep(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

/** A counting sort: the rows of group `g`, in their order, are `rows[starts[g]]` up to `rows[starts[g + 1]]`. */
export function groupRows(groups: Int32Array, groupCount: number): { rows: Int32Array; starts: Int32Array } {
  const starts = new Int32Array(groupCount + 2);
  for (let row = 0; row < groups.length; row++) starts[groups[row]! + 2]!++;
  for (let group = 2; group < starts.length; group++) starts[group]! += starts[group - 1]!;
  const rows = new Int32Array(groups.length);
  for (let row = 0; row < groups.length; row++) rows[starts[groups[row]! + 1]!++] = row;
  return { rows, starts };
}
