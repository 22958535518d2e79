import { allocateCalls, type Calls, groupRows } from "./calls";
import type { SeriesRules } from "./rules";
import type { Collector } from "./scan";
import { createBuilder, type Summary } from "./summary";
import { RES_BYTES_COLUMNS, TALLIED_COLUMNS } from "./tally";

/** What summarising needs to know of each series, by id. */
export interface Judge {
  seriesCount: number;
  rulesOf(series: number): SeriesRules;
  /** The one family that is wanted, `EVERY_FAMILY` or `RES_BYTES_ONLY`. */
  familyOf(series: number): number;
}

/** Several series are counted as one: each goes into the record of the series at its id in `into`. */
export interface Folding {
  into: Int32Array;
  /** How many records that leaves. */
  count: number;
  resBytesOnly: boolean;
}

/** A record costs as much as several calls, so calls are gathered until each record can expect this many. */
const CALLS_PER_RECORD = 8;
const LEAST_BATCH = 131_072;
const MOST_BATCH = 524_288;

/** The last batch of the usual size. Fresh memory is slow to touch. */
const spareBatches: Calls[] = [];

export function summarise(calls: Calls, judge: Judge): Summary {
  const builder = createBuilder();
  const { rows, starts } = groupRows(calls.series.subarray(0, calls.length), judge.seriesCount);
  for (let series = 0; series < judge.seriesCount; series++) {
    if (starts[series] === starts[series + 1]) continue;
    const family = judge.familyOf(series);
    builder.tally.addCalls(
      calls,
      rows.subarray(starts[series], starts[series + 1]),
      judge.rulesOf(series),
      family,
    );
    builder.finishSeries(series, family);
  }
  return builder.finish();
}

/** Summarises what a scan of at most `mostCalls` finds, into as few summaries as bounded memory allows. */
export function summaryCollector(
  judge: Judge,
  mostCalls: number,
  folding?: Folding,
): Collector & { finish(): Summary[] } {
  const columns = folding?.resBytesOnly ? RES_BYTES_COLUMNS : TALLIED_COLUMNS;
  const capacity = Math.min(mostCalls, MOST_BATCH, CALLS_PER_RECORD * (folding?.count ?? judge.seriesCount));
  const summaries: Summary[] = [];
  let batch: Calls | undefined;

  function flush(): void {
    if (batch?.length) summaries.push(summarise(batch, judge));
    if (batch) batch.length = 0;
  }

  return {
    columns,
    add(calls) {
      batch ??= Object.assign(
        capacity > LEAST_BATCH
          ? allocateCalls(capacity, columns)
          : (spareBatches.pop() ?? allocateCalls(LEAST_BATCH, TALLIED_COLUMNS)),
        { length: 0 },
      );
      if (batch.length + calls.length > batch.series.length) flush();
      const { series, length: start } = batch;
      for (const name of columns) batch[name].set(calls[name].subarray(0, calls.length), start);
      batch.length += calls.length;
      if (folding) for (let row = start; row < batch.length; row++) series[row] = folding.into[series[row]!]!;
    },
    finish() {
      flush();
      if (batch && capacity <= LEAST_BATCH) spareBatches[0] = batch;
      return summaries;
    },
  };
}
