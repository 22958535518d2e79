import { countCalls } from "./call-blocks";
import { DAY_MS, type Freshness } from "./days";
import { NO_FILTER, scan } from "./scan";
import type { Block, ReadTx, WriteTx } from "./store";
import {
  decodeIndex,
  encodeIndex,
  type Judge,
  mergeSummaries,
  type Summary,
  type SummaryIndex,
  summaryCollector,
} from "./summary";

/** What is needed to count summaries for the store. Its `familyOf` is `EVERY_FAMILY`. */
export type Counter = Judge & Freshness;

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
  { firstMs, lastMs, calls, rules }: Omit<Block, "id" | "kind">,
): Promise<void> {
  return tx.addBlock({ kind: "summary", firstMs, lastMs, calls, rules }, [
    encodeIndex(summary.index),
    summary.records,
  ]);
}

/** Replaces the summaries that include a day with one of that day, counted from its calls. */
export async function recountDay(tx: WriteTx, day: number, counter: Counter): Promise<void> {
  const blocks = await tx.blocks({ fromMs: day, toMs: day + DAY_MS });
  const calls = blocks.filter(({ kind }) => kind === "calls");
  await tx.removeBlocks(blocks.filter(({ kind }) => kind === "summary").map(({ id }) => id));
  if (calls.length === 0) return;
  const collector = summaryCollector(counter);
  await scan(tx, calls, NO_FILTER, [collector]);
  const summary = mergeSummaries(collector.summaries, counter.seriesCount);
  await addSummaryBlock(tx, summary, {
    firstMs: day,
    lastMs: day + DAY_MS - 1,
    calls: countCalls(calls),
    rules: counter.rulesHash,
  });
}
