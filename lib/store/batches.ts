import { reusable } from "@/lib/garbage";
import { allocateCalls, type Calls, type ColumnName, groupRows } from "./calls";
import { gather } from "./columns";
import type { SeriesRules } from "./rules";
import type { Collector } from "./scan";
import type { Records } from "./summary";
import { RES_BYTES_COLUMNS, TALLIED_COLUMNS } from "./tally";

/** The groups in which calls are tallied, numbered from 0. The series of a group have the same rules. */
export interface Groups {
  count: number;
  /** By series id. Without it, each series is a group. */
  groupOf?: Int32Array;
  rulesOf(group: number): SeriesRules;
  resBytesOnly?: boolean;
}

/** A group costs as much as several calls, so calls are gathered until each group can expect this many. */
const CALLS_PER_GROUP = 8;
const LEAST_BATCH = 98_304;
const MOST_BATCH = 393_216;

interface Batch {
  calls: Calls;
  /** Room for one column. */
  spare: ArrayBuffer;
}

const usualBatches = reusable(() => createBatch(LEAST_BATCH, TALLIED_COLUMNS));

/** Gathers at most `mostCalls` into batches of bounded size, and hands each to `use`, sorted by group. */
export function batchCollector(
  groups: Groups,
  mostCalls: number,
  use: (records: Records) => void,
): Pick<Collector, "columns"> & { add(calls: Calls): void; finish(): void } {
  const { groupOf } = groups;
  const columns = groups.resBytesOnly ? RES_BYTES_COLUMNS : TALLIED_COLUMNS;
  const capacity = Math.min(mostCalls, MOST_BATCH, CALLS_PER_GROUP * groups.count);
  let batch: Batch | undefined;

  function flush({ calls, spare }: Batch): void {
    const { rows, starts } = groupRows(calls.series.subarray(0, calls.length), groups.count);
    // One column fits the processor's cache, while following `rows` through all of them at once would miss it every time.
    for (const name of columns) if (name !== "series") reorder(calls[name], rows, spare);
    use({
      count: (group) => starts[group + 1]! - starts[group]!,
      addTo: (tally, group, family) =>
        tally.addCalls(calls, starts[group]!, starts[group + 1]!, groups.rulesOf(group), family),
    });
    calls.length = 0;
  }

  return {
    columns,
    add(added) {
      batch ??= capacity > LEAST_BATCH ? createBatch(capacity, columns) : usualBatches.take();
      const { calls } = batch;
      const { series } = calls;
      for (let from = 0; from < added.length; ) {
        const start = calls.length;
        const to = Math.min(added.length, from + series.length - start);
        for (const name of columns) calls[name].set(added[name].subarray(from, to), start);
        calls.length += to - from;
        from = to;
        if (groupOf) for (let row = start; row < calls.length; row++) series[row] = groupOf[series[row]!]!;
        if (calls.length === series.length) flush(batch);
      }
    },
    finish() {
      if (batch?.calls.length) flush(batch);
      if (batch && capacity <= LEAST_BATCH) usualBatches.giveBack(batch);
    },
  };
}

function createBatch(capacity: number, columns: readonly ColumnName[]): Batch {
  const calls = allocateCalls(capacity, columns);
  calls.length = 0;
  return { calls, spare: new ArrayBuffer(calls.ts.byteLength) };
}

function reorder(column: Int32Array | Float64Array, rows: Int32Array, spare: ArrayBuffer): void {
  const width = column.BYTES_PER_ELEMENT;
  const bytes = Buffer.from(column.buffer, column.byteOffset, rows.length * width);
  // Many columns hold one number throughout.
  if (bytes.subarray(width).equals(bytes.subarray(0, -width))) return;
  const moved = new (column instanceof Int32Array ? Int32Array : Float64Array)(spare, 0, rows.length);
  column.set(gather(column, rows, moved));
}
