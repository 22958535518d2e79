import { batchCollector } from "./batches";
import { countCalls } from "./call-blocks";
import type { Calls } from "./calls";
import { DAY_MS, type Freshness, isDaySummary } from "./days";
import type { SeriesRules } from "./rules";
import { scan } from "./scan";
import { NO_FILTER } from "./select-rows";
import { mergeShards, shardOf, shardsOf } from "./shards";
import type { Block, ReadTx, WriteTx } from "./store";
import type { Summary } from "./summary";
import { addSummaryBlock, readIndexes, readShards } from "./summary-blocks";

/** What is needed to count summaries. */
export interface Counter extends Freshness {
  seriesCount: number;
  rulesOf(series: number): SeriesRules;
}

/** With fewer calls than this for each series, a summary takes about as much room as they do, and as long to read. */
export const CALLS_PER_SERIES = 8;

/** Stores a summary of a period, from blocks that between them hold each of its calls once, but for those in `added`. */
export async function summarisePeriod(
  tx: WriteTx,
  { fromMs, spanMs }: { fromMs: number; spanMs: number },
  { seriesCount, rulesOf, rulesHash }: Counter,
  blocks: Block[],
  added?: Calls,
): Promise<void> {
  const { summaries, raw } = byKind(blocks);
  const addedCalls = added?.length ?? 0;
  /** By shard: what the raw calls add to it. */
  const counted = new Map<number, Summary[]>();
  for (const index of await readIndexes(tx, summaries, seriesCount)) counted.set(shardOf(index), []);
  const collector = batchCollector(
    { count: seriesCount, rulesOf },
    countCalls(raw) + addedCalls,
    (records) => {
      for (const shard of shardsOf(records, seriesCount))
        counted.set(shardOf(shard.index), [...(counted.get(shardOf(shard.index)) ?? []), shard]);
    },
  );
  await scan(tx, raw, NO_FILTER, [collector]);
  if (added) collector.add(added);
  collector.finish();

  async function* merged(): AsyncGenerator<Summary> {
    for (const [shard, own] of counted)
      yield mergeShards([...own, ...(await readShards(tx, summaries, shard))]);
  }
  await addSummaryBlock(tx, merged(), {
    firstMs: fromMs,
    lastMs: fromMs + spanMs - 1,
    calls: countCalls(blocks) + addedCalls,
    rules: rulesHash,
  });
}

/**
 * Follows a change to a day's blocks. `added` are the calls that they have gained, if they have lost none.
 * The longer summaries that include the day go, and upkeep builds them again.
 */
export async function updateDay(tx: WriteTx, day: number, counter: Counter, added?: Calls): Promise<void> {
  const blocks = await tx.blocks({ fromMs: day, toMs: day + DAY_MS });
  const period = { fromMs: day, spanMs: DAY_MS };
  const calls = blocks.filter(({ kind }) => kind === "calls");
  const current = blocks.find((block) => isDaySummary(block) && block.rules === counter.rulesHash);
  if (current && added) await summarisePeriod(tx, period, counter, [current], added);
  else if (await isDense(tx, calls, counter.seriesCount)) await summarisePeriod(tx, period, counter, calls);
  await tx.removeBlocks(byKind(blocks).summaries.map(({ id }) => id));
}

async function isDense(tx: ReadTx, blocks: Block[], seriesCount: number): Promise<boolean> {
  const most = countCalls(blocks) / CALLS_PER_SERIES;
  if (most < 1 || seriesCount <= most) return most >= 1;
  return (await calledSeries(tx, blocks, seriesCount)).reduce((sum, called) => sum + called, 0) <= most;
}

/** 1 at the id of each series that has a call in the blocks, which may be of any kind. */
export async function calledSeries(tx: ReadTx, blocks: Block[], seriesCount: number): Promise<Uint8Array> {
  const called = new Uint8Array(seriesCount);
  const add = ({ series, length }: { series: Int32Array; length: number }) => {
    for (let row = 0; row < length; row++) called[series[row]!] = 1;
  };
  const { summaries, raw } = byKind(blocks);
  for (const block of summaries)
    for (const { series } of await readIndexes(tx, [block], seriesCount))
      add({ series, length: series.length });
  await scan(tx, raw, NO_FILTER, [{ columns: ["series"], add }]);
  return called;
}

function byKind(blocks: Block[]) {
  return {
    summaries: blocks.filter(({ kind }) => kind === "summary"),
    raw: blocks.filter(({ kind }) => kind !== "summary"),
  };
}
