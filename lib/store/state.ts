import { UserError } from "@/lib/errors";
import type { SourceStatus } from "@/lib/query/answers";
import { collection } from "./collection";
import type { ReadTx, WriteTx } from "./store";

/** The one document that every commit reads and writes. */
export interface State {
  /** Rises with each change to what is stored. */
  revision: number;
  /** The next series id, and how often series have been deleted, so that caches know when to reload. */
  seriesCount: number;
  seriesDeletions: number;
  /** The size of the log. */
  logBlocks: number;
  logCalls: number;
  /** How many of the days that the last seal added to had calls already. */
  rewrittenDays: number;
  /** Before this start of a UTC day only summaries are left. */
  prunedBeforeMs: number;
  sources: SourceStatus[];
}

/** How far `toolweight copy` has got. It lies in the target until the copy is whole. */
export interface CopyProgress {
  fingerprint: number;
  blocks: number;
}

export const STATE_KIND = "state";
const states = collection<State>(STATE_KIND);
export const copyProgress = collection<CopyProgress>("copy");

export async function readState(tx: ReadTx): Promise<State> {
  const state = await states.get(tx, "state");
  if (state) return state;
  if (await copyProgress.get(tx, "copy")) {
    throw new UserError(
      "This database is an unfinished copy. Run the same `toolweight copy` again to finish it.",
      503,
    );
  }
  return {
    revision: 0,
    seriesCount: 0,
    seriesDeletions: 0,
    logBlocks: 0,
    logCalls: 0,
    rewrittenDays: 0,
    prunedBeforeMs: 0,
    sources: [],
  };
}

export function saveState(tx: WriteTx, state: State): Promise<void> {
  state.revision++;
  return states.put(tx, "state", state);
}
