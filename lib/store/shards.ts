import { createBuilder, locateRecords, type Records, type Summary, type SummaryIndex } from "./summary";
import { EVERY_FAMILY } from "./tally";

/**
 * A stored summary is cut into shards by series, so that it can be merged and written in little memory.
 * The series ids of a shard start at a multiple of this, which is part of the storage format.
 */
const SHARD_SERIES = 256;

export function shardCount(seriesCount: number): number {
  return Math.ceil(seriesCount / SHARD_SERIES);
}

/** For the index of a shard that has calls. */
export function shardOf({ series }: SummaryIndex): number {
  return Math.floor(series[0]! / SHARD_SERIES);
}

/** The shards that have calls, with a record of every family for each series. */
export function* shardsOf(records: Records, seriesCount: number): Generator<Summary> {
  for (let first = 0; first < seriesCount; first += SHARD_SERIES) {
    let builder: ReturnType<typeof createBuilder> | undefined;
    for (let series = first; series < Math.min(first + SHARD_SERIES, seriesCount); series++) {
      if (records.count(series) === 0) continue;
      builder ??= createBuilder();
      records.addTo(builder.tally, series, EVERY_FAMILY);
      builder.finishSeries(series, EVERY_FAMILY);
    }
    if (builder) yield builder.finish();
  }
}

/** Merges one shard of several summaries, leaving out the series that `keep` refuses. */
export function mergeShards(shards: Summary[], keep = (_series: number) => true): Summary {
  const first = shardOf(shards[0]!.index) * SHARD_SERIES;
  const builder = createBuilder();
  const records = locateRecords(shards, SHARD_SERIES, (series) => series - first);
  for (let at = 0; at < SHARD_SERIES; at++) {
    if (records.count(at) === 0 || !keep(first + at)) continue;
    if (records.count(at) === 1) {
      records.forEach(at, builder.copySeries);
    } else {
      records.addTo(builder.tally, at, EVERY_FAMILY);
      builder.finishSeries(first + at, EVERY_FAMILY);
    }
  }
  return builder.finish();
}
