import { ByteReader, ByteWriter } from "./bytes";
import { type Calls, groupRows } from "./calls";
import { decodeColumns, encodeColumn, expandColumn } from "./columns";
import type { SeriesRules } from "./rules";
import type { Collector } from "./scan";
import { EVERY_FAMILY, TALLIED_COLUMNS, Tally } from "./tally";

/** For each series of a summary: where its record starts, and enough for a trend line. */
const INDEX_COLUMNS = ["series", "offset", "sized", "resBytes"] as const;
export type SummaryIndex = Record<(typeof INDEX_COLUMNS)[number], Float64Array>;

/** One `Tally` record for each series that has calls in some period. */
export interface Summary {
  index: SummaryIndex;
  records: Uint8Array;
}

/** What summarising needs to know of each series, by id. */
export interface Judge {
  seriesCount: number;
  rulesOf(series: number): SeriesRules;
  /** The one family that is wanted, or `EVERY_FAMILY`. */
  familyOf(series: number): number;
}

/** Shared, as a summary is built in one go. */
const writer = new ByteWriter();

function createBuilder() {
  writer.length = 0;
  const columns = INDEX_COLUMNS.map((): number[] => []);
  const addRow = (...row: number[]) => {
    for (let column = 0; column < row.length; column++) columns[column]!.push(row[column]!);
  };
  return {
    tally: new Tally(),
    /** Writes the tally as the record of a series, and clears it. */
    finishSeries(series: number, family: number) {
      addRow(series, writer.length, this.tally.resBytes.count, this.tally.resBytes.sum);
      this.tally.write(writer, family);
      this.tally.clear();
    },
    copySeries({ index, records }: Summary, row: number) {
      const record = records.subarray(index.offset[row], index.offset[row + 1]);
      addRow(index.series[row]!, writer.length, index.sized[row]!, index.resBytes[row]!);
      writer.reserve(record.length);
      writer.bytes.set(record, writer.length);
      writer.length += record.length;
    },
    finish(): Summary {
      return {
        index: indexOf(columns.map((column) => new Float64Array(column))),
        records: writer.bytes.slice(0, writer.length),
      };
    },
  };
}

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

/** Summarises what a scan finds, into one summary for each of its batches. */
export function summaryCollector(judge: Judge): Collector & { summaries: Summary[] } {
  const summaries: Summary[] = [];
  return {
    summaries,
    columns: TALLIED_COLUMNS,
    add: (calls) => void summaries.push(summarise(calls, judge)),
  };
}

/** Finds the records of each series across some summaries. */
export function locateRecords(summaries: Summary[], seriesCount: number) {
  const total = summaries.reduce((sum, { index }) => sum + index.series.length, 0);
  const series = new Float64Array(total);
  const owners = new Int32Array(total);
  const firsts: number[] = [];
  let at = 0;
  for (const [owner, { index }] of summaries.entries()) {
    firsts.push(at);
    series.set(index.series, at);
    owners.fill(owner, at, at + index.series.length);
    at += index.series.length;
  }
  const { rows, starts } = groupRows(series, seriesCount);
  const reader = new ByteReader();
  const forEach = (id: number, visit: (summary: Summary, row: number) => void) => {
    for (let i = starts[id]!; i < starts[id + 1]!; i++) {
      const owner = owners[rows[i]!]!;
      visit(summaries[owner]!, rows[i]! - firsts[owner]!);
    }
  };
  return {
    forEach,
    count: (id: number) => starts[id + 1]! - starts[id]!,
    addTo: (tally: Tally, id: number, family: number) =>
      forEach(id, ({ index, records }, row) => {
        reader.bytes = records;
        reader.at = index.offset[row]! | 0;
        tally.merge(reader, family);
      }),
  };
}

/** Merges summaries that hold every family, leaving out the series that `keep` refuses. */
export function mergeSummaries(
  summaries: Summary[],
  seriesCount: number,
  keep = (_series: number) => true,
): Summary {
  const builder = createBuilder();
  const records = locateRecords(summaries, seriesCount);
  for (let series = 0; series < seriesCount; series++) {
    if (records.count(series) === 0 || !keep(series)) continue;
    if (records.count(series) === 1) {
      records.forEach(series, builder.copySeries);
    } else {
      records.addTo(builder.tally, series, EVERY_FAMILY);
      builder.finishSeries(series, EVERY_FAMILY);
    }
  }
  return builder.finish();
}

/** Keeps the series in `groups`, each group as its first series, with only the family that is wanted of it. */
export function foldSummary(summary: Summary, groups: number[][], { seriesCount, familyOf }: Judge): Summary {
  const builder = createBuilder();
  const records = locateRecords([summary], seriesCount);
  for (const group of groups) {
    if (!group.some(records.count)) continue;
    const family = familyOf(group[0]!);
    for (const series of group) records.addTo(builder.tally, series, family);
    builder.finishSeries(group[0]!, family);
  }
  return builder.finish();
}

export function encodeIndex(index: SummaryIndex): Uint8Array {
  const columns = [Float64Array.of(index.series.length), ...INDEX_COLUMNS.map((name) => index[name])];
  return Buffer.concat(columns.map(encodeColumn));
}

export function decodeIndex(bytes: Uint8Array): SummaryIndex {
  const [length, ...columns] = decodeColumns(bytes, INDEX_COLUMNS.length + 1).columns;
  return indexOf(columns.map((column) => expandColumn(column, new Float64Array(length!.base))));
}

function indexOf(columns: Float64Array[]): SummaryIndex {
  return Object.fromEntries(INDEX_COLUMNS.map((name, column) => [name, columns[column]])) as SummaryIndex;
}
