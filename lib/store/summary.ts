import { ByteReader, ByteWriter } from "./bytes";
import { groupRows } from "./calls";
import { decodeColumns, encodeColumn, expandColumn } from "./columns";
import { EVERY_FAMILY, Tally } from "./tally";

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

/** Shared, as a summary is built in one go. */
const writer = new ByteWriter();
/** The writer keeps no more room than this between summaries. */
const KEPT_BYTES = 8 * 1024 * 1024;

export function createBuilder() {
  writer.length = 0;
  const [series, offset, sized, resBytes]: [number[], number[], number[], number[]] = [[], [], [], []];
  const addRow = (id: number, count: number, sum: number) => {
    series.push(id);
    offset.push(writer.length);
    sized.push(count);
    resBytes.push(sum);
  };
  return {
    tally: new Tally(),
    /** Writes the tally as the record of a series, and clears it. */
    finishSeries(id: number, family: number) {
      addRow(id, this.tally.resBytes.count, this.tally.resBytes.sum);
      this.tally.write(writer, family);
      this.tally.clear();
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

/** Finds the records of each series across some summaries. */
export function locateRecords(summaries: Summary[], seriesCount: number) {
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
        reader.at = index.offset[row]!;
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

/** Adds each record into that of the series at its id in `into`, or leaves it out at -1, and keeps only one family. */
export function foldSummary(
  { index, records }: Summary,
  into: Int32Array,
  familyOf: (series: number) => number,
): Summary {
  const builder = createBuilder();
  const leftOut = into.length;
  const series = index.series.map((id) => ((into[id] ?? -1) < 0 ? leftOut : into[id]!));
  const located = locateRecords([{ index: { ...index, series }, records }], leftOut + 1);
  for (let id = 0; id < leftOut; id++) {
    if (located.count(id) === 0) continue;
    located.addTo(builder.tally, id, familyOf(id));
    builder.finishSeries(id, familyOf(id));
  }
  return builder.finish();
}

export function encodeIndex({ series, offset, sized, resBytes }: SummaryIndex): Uint8Array {
  return Buffer.concat([Int32Array.of(series.length), series, offset, sized, resBytes].map(encodeColumn));
}

export function decodeIndex(bytes: Uint8Array): SummaryIndex {
  const [length, series, offset, sized, resBytes] = decodeColumns(bytes, 5).columns;
  return {
    series: expandColumn(series!, new Int32Array(length!.base)),
    offset: expandColumn(offset!, new Int32Array(length!.base)),
    sized: expandColumn(sized!, new Int32Array(length!.base)),
    resBytes: expandColumn(resBytes!, new Float64Array(length!.base)),
  };
}
