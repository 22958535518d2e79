import { gatherColumn } from "./columns";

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

/** In any column of sizes. */
export const UNKNOWN = -1;
/** In `task`, which otherwise holds the hash of the task's name: the call is a task of its own. */
export const NO_TASK = 0;

export const FLAG = {
  error: 1,
  uncertain: 2,
  taskAssumed: 4,
  /** The store holds the call's key under its time, or under time 0. */
  timedKey: 8,
  untimedKey: 16,
  sighted: 32,
} as const;
/** Above the flags lie two bits for the index in `BASES`, then two for the observed outcome's in `OUTCOMES`, plus 1. */
export const BASIS_SHIFT = 6;
export const OUTCOME_SHIFT = 8;

/** Some calls, column by column. The arrays may be longer than `length`. */
export type Calls = Record<ColumnName, Float64Array> & {
  length: number;
  /** By hash. Filled only where calls are written. */
  taskNames: Map<number, string>;
};

const NOT_LOADED = new Float64Array(0);

export function allocateCalls(
  length: number,
  names: readonly ColumnName[] = COLUMNS,
  memory: Float64Array = new Float64Array(length * names.length),
): Calls {
  const calls = { length, taskNames: new Map() } as Calls;
  for (const name of COLUMNS) {
    const at = names.indexOf(name) * length;
    calls[name] = names.includes(name) ? memory.subarray(at, at + length) : NOT_LOADED;
  }
  // V8 keeps an object that was built key by key as a hash table. A copy is several times as quick to read.
  return { ...calls };
}

export function takeCalls(calls: Calls, rows: Int32Array): Calls {
  const taken = allocateCalls(rows.length);
  for (const name of COLUMNS) gatherColumn({ offsets: calls[name], base: 0 }, rows, taken[name]);
  taken.taskNames = calls.taskNames;
  return taken;
}

export function rowsWhere(length: number, keep: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(length);
  let count = 0;
  for (let row = 0; row < length; row++) if (keep(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

/** A counting sort: the rows of group `g`, in their order, are `rows[starts[g]]` up to `rows[starts[g + 1]]`. */
export function groupRows(
  groups: Float64Array,
  groupCount: number,
): { rows: Int32Array; starts: Int32Array } {
  const starts = new Int32Array(groupCount + 2);
  for (let row = 0; row < groups.length; row++) starts[(groups[row]! | 0) + 2]!++;
  for (let group = 2; group < starts.length; group++) starts[group]! += starts[group - 1]!;
  const rows = new Int32Array(groups.length);
  for (let row = 0; row < groups.length; row++) rows[starts[(groups[row]! | 0) + 1]!++] = row;
  return { rows, starts };
}

export function concatCalls(first: Calls, second: Calls): Calls {
  const both = allocateCalls(first.length + second.length);
  for (const name of COLUMNS) {
    both[name].set(first[name].subarray(0, first.length));
    both[name].set(second[name].subarray(0, second.length), first.length);
  }
  // The second's names can be those of a whole log, so they are added to and not copied.
  for (const [hash, name] of first.taskNames) second.taskNames.set(hash, name);
  both.taskNames = second.taskNames;
  return both;
}
