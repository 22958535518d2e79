import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import { type Calls, COLUMNS, type ColumnName, joinCalls } from "./calls";
import { type Column, decodeColumns, encodeColumn, expandColumn } from "./columns";
import type { Block, ReadTx, WriteTx } from "./store";

/** The most calls that one block holds. */
export const BLOCK_CALLS = 32_768;

/**
 * A block's `task` column points into its list of distinct task hashes, whose names follow as deflated JSON. A block of
 * the log is one part, so that a commit writes little. In a day's block each is a part, so that a query reads only its own.
 */
const PARTS = [...COLUMNS, "taskHashes", "taskNames"] as const;
const NAMES_PART = PARTS.length - 1;
/** Most names are random ids, in which a search for repeats would find nothing. */
const NAMES_DEFLATE = { strategy: constants.Z_HUFFMAN_ONLY };

export type PartName = (typeof PARTS)[number];
export type BlockData = Record<ColumnName | "taskHashes", Column> & { taskNames: Uint8Array };

/** The calls list each of their tasks once, as those from `takeCalls` do. */
export async function addCallBlock(tx: WriteTx, kind: "log" | "calls", calls: Calls): Promise<void> {
  const { length, ts, taskHashes, taskNames } = calls;
  const parts = [
    ...COLUMNS.map((name) => encodeColumn(calls[name].subarray(0, length))),
    encodeColumn(taskHashes),
    deflateRawSync(JSON.stringify(taskNames), NAMES_DEFLATE),
  ];
  let firstMs = Number.POSITIVE_INFINITY;
  let lastMs = 0;
  for (let row = 0; row < length; row++) {
    firstMs = Math.min(firstMs, ts[row]!);
    lastMs = Math.max(lastMs, ts[row]!);
  }
  await tx.addBlock(
    { kind, firstMs, lastMs, calls: length, tasks: taskHashes.length - 1, rules: 0 },
    (kind === "log" ? [Buffer.concat(parts)] : parts).map((data, part) => ({ part, data })),
  );
}

/** Reads at least the named parts of each block. */
export async function readBlocks(
  tx: ReadTx,
  blocks: Block[],
  names: readonly PartName[],
): Promise<BlockData[]> {
  const data = new Map(blocks.map(({ id }) => [id, {} as Record<PartName, Column | Uint8Array>]));
  const read = async (kind: Block["kind"], parts: number[]) => {
    const ids = blocks.filter((block) => block.kind === kind).map(({ id }) => id);
    return ids.length > 0 && parts.length > 0 ? tx.parts(ids, parts) : [];
  };
  for (const { block, data: bytes } of await read("log", [0])) {
    const { columns, rest } = decodeColumns(bytes, NAMES_PART);
    for (const [part, name] of PARTS.entries()) data.get(block)![name] = columns[part] ?? rest;
  }
  for (const { block, part, data: bytes } of await read(
    "calls",
    names.map((name) => PARTS.indexOf(name)),
  )) {
    data.get(block)![PARTS[part]!] = part === NAMES_PART ? bytes : decodeColumns(bytes, 1).columns[0]!;
  }
  return [...data.values()] as BlockData[];
}

export function taskHashesOf({ taskHashes }: BlockData): Float64Array {
  const { offsets } = taskHashes;
  // With `NO_TASK` in it, the list has no base.
  return offsets instanceof Float64Array
    ? offsets
    : expandColumn(taskHashes, new Float64Array(Math.max(1, offsets.length)));
}

/** In the order of `taskHashesOf`. */
export function taskNamesOf({ taskNames }: BlockData): string[] {
  return JSON.parse(inflateRawSync(taskNames).toString());
}

/** Every call of the blocks, with all that is needed to write it again. */
export async function readCalls(tx: ReadTx, blocks: Block[], room?: Calls): Promise<Calls> {
  return joinCalls(
    (await readBlocks(tx, blocks, PARTS)).map((data, index) => ({
      length: blocks[index]!.calls,
      column: (name) => data[name],
      taskHashes: taskHashesOf(data),
      taskNames: taskNamesOf(data),
    })),
    room,
  );
}

export function countCalls(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + block.calls, 0);
}
