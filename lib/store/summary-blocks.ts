import { countCalls } from "./call-blocks";
import type { Calls } from "./calls";
import { DAY_MS, type Freshness, isDaySummary } from "./days";
import { scan } from "./scan";
import { NO_FILTER } from "./select-rows";
import type { Block, ReadTx, WriteTx } from "./store";
import { type Judge, summarise, summaryCollector } from "./summarise";
import { decodeIndex, encodeIndex, mergeSummaries, type Summary, type SummaryIndex } from "./summary";

/** What is needed to count summaries for the store. Its `familyOf` is `EVERY_FAMILY`. */
export type Counter = Judge & Freshness;

/** With fewer calls than this for each series, a summary takes about as much room as they do, and as long to read. */
export const CALLS_PER_SERIES = 8;

export async function readSummary(tx: ReadTx, block: Block): Promise<Summary> {
  const [index, records] = (await tx.parts([block.id], [0, 1])).sort((a, b) => a.part - b.part);
  const { buffer, byteOffset, length } = records!.data;
  return { index: decodeIndex(index!.data), records: new Uint8Array(buffer, byteOffset, length) };
}

export async function readSummaryIndex(tx: ReadTx, block: Block): Promise<SummaryIndex> {
  return decodeIndex((await tx.parts([block.id], [0]))[0]!.data);
}

export function addSummaryBlock(
  tx: WriteTx,
  summary: Summary,
  { firstMs, lastMs, calls, rules }: Pick<Block, "firstMs" | "lastMs" | "calls" | "rules">,
): Promise<void> {
  return tx.addBlock({ kind: "summary", firstMs, lastMs, calls, tasks: 0, rules }, [
    encodeIndex(summary.index),
    summary.records,
  ]);
}

/** 1 at the id of each series that has a call in the blocks, which may be of any kind. */
export async function calledSeries(tx: ReadTx, blocks: Block[], seriesCount: number): Promise<Uint8Array> {
  const called = new Uint8Array(seriesCount);
  const add = ({ series, length }: { series: Int32Array; length: number }) => {
    for (let row = 0; row < length; row++) called[series[row]!] = 1;
  };
  const { summaries, raw } = byKind(blocks);
  for (const block of summaries) {
    const { series } = await readSummaryIndex(tx, block);
    add({ series, length: series.length });
  }
  await scan(tx, raw, NO_FILTER, [{ columns: ["series"], add }]);
  return called;
}

/** Stores a summary of a period, from blocks that between them hold each of its calls once, but for those in `added`. */
export async function summarisePeriod(
  tx: WriteTx,
  { fromMs, spanMs }: { fromMs: number; spanMs: number },
  counter: Counter,
  blocks: Block[],
  added?: Calls,
): Promise<void> {
  const { summaries, raw } = byKind(blocks);
  const collector = summaryCollector(counter, countCalls(raw));
  await scan(tx, raw, NO_FILTER, [collector]);
  const parts = [...collector.finish(), ...(added ? [summarise(added, counter)] : [])];
  for (const block of summaries) parts.push(await readSummary(tx, block));
  await addSummaryBlock(tx, parts.length === 1 ? parts[0]! : mergeSummaries(parts, counter.seriesCount), {
    firstMs: fromMs,
    lastMs: fromMs + spanMs - 1,
    calls: countCalls(blocks) + (added?.length ?? 0),
    rules: counter.rulesHash,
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

function byKind(blocks: Block[]) {
  return {
    summaries: blocks.filter(({ kind }) => kind === "summary"),
    raw: blocks.filter(({ kind }) => kind !== "summary"),
  };
}
