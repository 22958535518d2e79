import type { ReadTx, WriteTx } from "@/lib/store/store";
import type { DefinitionsRecord } from "./record";

/** A tool's `anthropic/maxResultSizeChars`. A null version applies to calls whose version has no entry. */
export interface DeclaredLimit {
  server: string;
  tool: string;
  version: string | null;
  /** Null says that this version declares none. */
  chars: number | null;
}

export async function saveDefinitions(
  _tx: WriteTx,
  _records: DefinitionsRecord[],
  _nowMs: number,
): Promise<void> {}

/** Read by every query, so it is one small document. A change to it rebuilds the summaries. */
export async function readDeclaredLimits(_tx: ReadTx): Promise<DeclaredLimit[]> {
  return [];
}

export async function deleteDefinitions(_tx: WriteTx, _server: string): Promise<void> {}
