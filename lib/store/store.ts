/**
 * All that Toolweight asks of a database: immutable blocks of calls and summaries, and small JSON documents.
 * docs/architecture.md explains the layout.
 */
export interface Store {
  /** Runs `work` on one consistent snapshot. Transactions do not nest. */
  read<T>(work: (tx: ReadTx) => Promise<T>): Promise<T>;
  /** Runs `work` alone among the writers of every process, and resolves once it is durable. */
  write<T>(work: (tx: WriteTx) => Promise<T>): Promise<T>;
  sizeBytes(): Promise<number | null>;
  /** Where the database can itself write a consistent copy to a new libSQL file, which is quicker than copying. */
  saveAs?(file: string): Promise<void>;
  close(): Promise<void>;
}

export interface ReadTx {
  /** The blocks, of one kind or of all, that overlap `[fromMs, toMs)`, in order of id. */
  blocks(filter?: { kind?: BlockKind; fromMs?: number; toMs?: number }): Promise<Block[]>;
  /** Those of the numbered parts that each block has. */
  parts(blockIds: number[], parts: number[] | "all"): Promise<Part[]>;
  /** Documents by key. Missing keys are left out. */
  getDocuments(kind: string, keys: string[]): Promise<Document[]>;
  /** Documents in bytewise order of key, from `from` up to but excluding `to`. */
  listDocuments(kind: string, range?: { from?: string; to?: string; limit?: number }): Promise<Document[]>;
  documentKinds(): Promise<string[]>;
  countDocuments(): Promise<number>;
}

export interface WriteTx extends ReadTx {
  /** Stores a block under an id that no other block of this database has or had. `parts` may read as it goes. */
  addBlock(block: Omit<Block, "id">, parts: Iterable<NewPart> | AsyncIterable<NewPart>): Promise<void>;
  removeBlocks(ids: number[]): Promise<void>;
  /** Inserts or replaces documents with distinct keys. */
  putDocuments(kind: string, documents: Document[]): Promise<void>;
  deleteDocuments(kind: string, keys: string[]): Promise<void>;
}

/** `log`: the calls of one commit. `calls`: a run of one UTC day's calls. `summary`: the totals of whole days. */
export type BlockKind = "log" | "calls" | "summary";

export interface Block {
  id: number;
  kind: BlockKind;
  /** The first and last millisecond that the block covers. */
  firstMs: number;
  lastMs: number;
  calls: number;
  /** How many distinct named tasks its calls have; 0 for a summary. */
  tasks: number;
  /** For a summary, a hash of the client limits under which it was counted; otherwise 0. */
  rules: number;
}

export interface NewPart {
  part: number;
  data: Uint8Array;
}

export interface Part extends NewPart {
  block: number;
}

export interface Document {
  key: string;
  value: string;
}

/** What every operation receives. */
export interface Context {
  store: Store;
  now(): number;
}
