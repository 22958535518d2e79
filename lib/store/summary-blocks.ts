import { decodeColumns, encodeColumn, expandColumn } from "./columns";
import { shardCount, shardOf } from "./shards";
import type { Block, NewPart, ReadTx, WriteTx } from "./store";
import type { Summary, SummaryIndex } from "./summary";

/** Shard `n` of a summary has its index in part `2n` and its records in the next. One with no calls is left out. */

/** The indexes of the blocks' shards, in no order. */
export async function readIndexes(tx: ReadTx, blocks: Block[], seriesCount: number): Promise<SummaryIndex[]> {
  const numbers = Array.from({ length: shardCount(seriesCount) }, (_, shard) => 2 * shard);
  const parts = blocks.length > 0 && numbers.length > 0 ? await tx.parts(idsOf(blocks), numbers) : [];
  return parts.map(({ data }) => decodeIndex(data));
}

/** One shard of each block, or all. */
export async function readShards(tx: ReadTx, blocks: Block[], shard?: number): Promise<Summary[]> {
  if (blocks.length === 0) return [];
  const parts = await tx.parts(idsOf(blocks), shard === undefined ? "all" : [2 * shard, 2 * shard + 1]);
  parts.sort((a, b) => a.block - b.block || a.part - b.part);
  return Array.from({ length: parts.length / 2 }, (_, at) => {
    // The merging loop is quickest if it meets only one kind of array, and a driver may give a `Buffer`.
    const { buffer, byteOffset, length } = parts[2 * at + 1]!.data;
    return { index: decodeIndex(parts[2 * at]!.data), records: new Uint8Array(buffer, byteOffset, length) };
  });
}

export function addSummaryBlock(
  tx: WriteTx,
  shards: Iterable<Summary> | AsyncIterable<Summary>,
  { firstMs, lastMs, calls, rules }: Pick<Block, "firstMs" | "lastMs" | "calls" | "rules">,
): Promise<void> {
  async function* parts(): AsyncGenerator<NewPart> {
    for await (const { index, records } of shards) {
      if (index.series.length === 0) continue;
      yield { part: 2 * shardOf(index), data: encodeIndex(index) };
      yield { part: 2 * shardOf(index) + 1, data: records };
    }
  }
  return tx.addBlock({ kind: "summary", firstMs, lastMs, calls, tasks: 0, rules }, parts());
}

function idsOf(blocks: Block[]): number[] {
  return blocks.map(({ id }) => id);
}

function encodeIndex({ series, offset, sized, resBytes }: SummaryIndex): Uint8Array {
  return Buffer.concat([Int32Array.of(series.length), series, offset, sized, resBytes].map(encodeColumn));
}

function decodeIndex(bytes: Uint8Array): SummaryIndex {
  const [length, series, offset, sized, resBytes] = decodeColumns(bytes, 5).columns;
  return {
    series: expandColumn(series!, new Int32Array(length!.base)),
    offset: expandColumn(offset!, new Int32Array(length!.base)),
    sized: expandColumn(sized!, new Int32Array(length!.base)),
    resBytes: expandColumn(resBytes!, new Float64Array(length!.base)),
  };
}
