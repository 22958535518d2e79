import { ByteReader, ByteWriter } from "./bytes";
import { groupRows } from "./calls";
import { Tally } from "./tally";

/** For each series of a summary: where its record starts, and enough for a trend line. */
export interface SummaryIndex {
  series: Int32Array;
  offset: Int32Array;
  sized: Int32Array;
  resBytes: Float64Array;
}

/** One `Tally` record for each series that has calls in some period. */
export interface Summary {
  index: SummaryIndex;
  records: Uint8Array;
}

/** Calls or their records, ready to be tallied by series or by group. */
export interface Records {
  /** 0 if it has no calls. */
  count(id: number): number;
  addTo(tally: Tally, id: number, family: number): void;
}

/** Shared, as a summary is built in one go. */
const writer = new ByteWriter();
const tally = new Tally();
/** The writer keeps no more room than this between summaries. */
const KEPT_BYTES = 4 * 1024 * 1024;

export function createBuilder() {
  writer.length = 0;
  tally.clear();
  const [series, offset, sized, resBytes]: [number[], number[], number[], number[]] = [[], [], [], []];
  const addRow = (id: number, count: number, sum: number) => {
    series.push(id);
    offset.push(writer.length);
    sized.push(count);
    resBytes.push(sum);
  };
  return {
    tally,
    /** Writes the tally as the record of a series, and clears it. */
    finishSeries(id: number, family: number) {
      addRow(id, tally.resBytes.count, tally.resBytes.sum);
      tally.write(writer, family);
      tally.clear();
    },
    copySeries({ index, records }: Summary, row: number) {
      const record = records.subarray(index.offset[row], index.offset[row + 1]);
      addRow(index.series[row]!, index.sized[row]!, index.resBytes[row]!);
      writer.reserve(record.length);
      writer.bytes.set(record, writer.length);
      writer.length += record.length;
    },
    finish(): Summary {
      const records = writer.bytes.slice(0, writer.length);
      if (writer.bytes.length > KEPT_BYTES) writer.bytes = new Uint8Array(0);
      return {
        index: {
          series: new Int32Array(series),
          offset: new Int32Array(offset),
          sized: new Int32Array(sized),
          resBytes: new Float64Array(resBytes),
        },
        records,
      };
    },
  };
}

/** Finds the records of each of `count` groups across some summaries. `groupOf` is negative for a series in none. */
export function locateRecords(summaries: Summary[], count: number, groupOf = (series: number) => series) {
  const total = summaries.reduce((sum, { index }) => sum + index.series.length, 0);
  const series = new Int32Array(total);
  const owners = new Int32Array(total);
  const firsts: number[] = [];
  let at = 0;
  for (const [owner, { index }] of summaries.entries()) {
    firsts.push(at);
    series.set(index.series, at);
    owners.fill(owner, at, at + index.series.length);
    at += index.series.length;
  }
  for (let i = 0; i < total; i++) {
    const group = groupOf(series[i]!);
    series[i] = group < 0 ? count : group;
  }
  const { rows, starts } = groupRows(series, count + 1);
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
        reader.at = index.offset[row]!;
        tally.merge(reader, family);
      }),
  };
}
