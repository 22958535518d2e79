import { allocateCalls, type Calls, COLUMNS, type ColumnName, NO_TASK } from "./calls";
import { type Column, decodeColumns, encodeColumn, expandColumn } from "./columns";
import type { Block, ReadTx, WriteTx } from "./store";

/**
 * A block's `task` column points into its list of task hashes, whose names follow as JSON. A block of the log
 * is one part, so that a commit writes little. In a day's block each is a part, so that a query reads only its own.
 */
const PARTS = [...COLUMNS, "taskHashes", "taskNames"] as const;
export const MOST_PARTS = PARTS.length;
const NAMES_PART = PARTS.length - 1;

export type PartName = (typeof PARTS)[number];
export type BlockData = Record<ColumnName | "taskHashes", Column> & { taskNames: Uint8Array };

export async function addCallBlock(tx: WriteTx, kind: "log" | "calls", calls: Calls): Promise<void> {
  const positions = new Map([[NO_TASK, 0]]);
  const task = new Float64Array(calls.length);
  let firstMs = Number.POSITIVE_INFINITY;
  let lastMs = 0;
  for (let row = 0; row < calls.length; row++) {
    const hash = calls.task[row]!;
    const position = positions.get(hash) ?? positions.size;
    if (position === positions.size) positions.set(hash, position);
    task[row] = position;
    firstMs = Math.min(firstMs, calls.ts[row]!);
    lastMs = Math.max(lastMs, calls.ts[row]!);
  }
  const hashes = [...positions.keys()];
  const parts = [
    ...COLUMNS.map((name) => encodeColumn(name === "task" ? task : calls[name].subarray(0, calls.length))),
    encodeColumn(Float64Array.from(hashes)),
    Buffer.from(JSON.stringify(hashes.map((hash) => calls.taskNames.get(hash) ?? ""))),
  ];
  await tx.addBlock(
    { kind, firstMs, lastMs, calls: calls.length, rules: 0 },
    kind === "log" ? [Buffer.concat(parts)] : parts,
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
  return expandColumn(taskHashes, new Float64Array(Math.max(1, taskHashes.offsets.length)));
}

/** In the order of `taskHashesOf`. */
export function taskNamesOf({ taskNames }: BlockData): string[] {
  return JSON.parse(new TextDecoder().decode(taskNames));
}

/** Every call of the blocks, with all that is needed to write it again. */
export async function readCalls(tx: ReadTx, blocks: Block[]): Promise<Calls> {
  const calls = allocateCalls(countCalls(blocks));
  let start = 0;
  for (const [index, data] of (await readBlocks(tx, blocks, PARTS)).entries()) {
    const end = start + blocks[index]!.calls;
    for (const name of COLUMNS) expandColumn(data[name], calls[name].subarray(start, end));
    const hashes = taskHashesOf(data);
    for (let row = start; row < end; row++) calls.task[row] = hashes[calls.task[row]!]!;
    for (const [position, name] of taskNamesOf(data).entries()) calls.taskNames.set(hashes[position]!, name);
    start = end;
  }
  return calls;
}

export function countCalls(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + block.calls, 0);
}
