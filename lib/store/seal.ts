import { reusable } from "@/lib/garbage";
import { addCallBlock, BLOCK_CALLS, readCalls } from "./call-blocks";
import { allocateCalls, type Calls, groupRows, joinCalls, runOf, takeCalls } from "./calls";
import { DAY_MS, dayOf } from "./days";
import type { Snapshot } from "./snapshot";
import type { State } from "./state";
import type { WriteTx } from "./store";
import { updateDay } from "./summarise";

/** Every query reads the whole log, so it is kept this short. */
const MAX_LOG_CALLS = 2 * BLOCK_CALLS;
const MAX_LOG_BLOCKS = 256;
/** A seal writes the summary of each day that gains a call. After one that wrote many again, the log may grow longer. */
const DAYS_PER_LOG = 4;
const MOST_STRETCH = 4;
/** A day's block below this size is written again with the day's next calls. */
const SMALL_BLOCK_CALLS = BLOCK_CALLS / 2;

/** For the log, with the commit that fills it. */
const rooms = reusable(() => allocateCalls(MAX_LOG_CALLS + BLOCK_CALLS));

export async function appendToLog(tx: WriteTx, state: State, calls: Calls): Promise<void> {
  for (let start = 0; start < calls.length; start += BLOCK_CALLS) {
    const length = Math.min(BLOCK_CALLS, calls.length - start);
    const rows = () => Int32Array.from({ length }, (_, row) => start + row);
    await addCallBlock(tx, "log", length === calls.length ? calls : takeCalls(calls, rows()));
    state.logBlocks++;
  }
  state.logCalls += calls.length;
}

export function isLogFull({ logCalls, logBlocks, rewrittenDays }: State): boolean {
  const stretch = Math.min(Math.max(1, rewrittenDays / DAYS_PER_LOG), MOST_STRETCH);
  return logCalls >= MAX_LOG_CALLS * stretch || logBlocks >= MAX_LOG_BLOCKS;
}

/** Moves the log's calls into the blocks and the summaries of their days. The caller saves the state. */
export async function sealLog(tx: WriteTx, snapshot: Snapshot): Promise<void> {
  const log = await tx.blocks({ kind: "log" });
  const room = rooms.take();
  const calls = await readCalls(tx, log, room);
  await tx.removeBlocks(log.map(({ id }) => id));
  snapshot.state.logBlocks = 0;
  snapshot.state.logCalls = 0;
  snapshot.state.rewrittenDays = 0;
  const days = new Int32Array(calls.length).map((_, row) => calls.ts[row]! / DAY_MS);
  const { rows, starts } = groupRows(days, days.reduce((last, day) => Math.max(last, day), 0) + 1);
  for (let day = 0; day + 2 < starts.length; day++) {
    const ofDay = rows.subarray(starts[day], starts[day + 1]);
    if (ofDay.length > 0)
      await addToDay(tx, snapshot, ofDay.length === calls.length ? calls : takeCalls(calls, ofDay));
  }
  rooms.giveBack(room);
}

async function addToDay(tx: WriteTx, snapshot: Snapshot, calls: Calls): Promise<void> {
  const day = dayOf(calls.ts[0]!);
  const earlier = await tx.blocks({ kind: "calls", fromMs: day, toMs: day + DAY_MS });
  if (earlier.length > 0) snapshot.state.rewrittenDays++;
  const small = earlier.filter((block) => block.calls < SMALL_BLOCK_CALLS).slice(-1);
  const all = small.length > 0 ? joinCalls([await readCalls(tx, small), calls].map(runOf)) : calls;
  await tx.removeBlocks(small.map(({ id }) => id));
  await addDayBlocks(tx, all, snapshot.seriesCount);
  await updateDay(tx, day, snapshot, calls);
}

/** Blocks are cut in order of arrival, which mostly follows time, and sorted by series, in which order they are read. */
async function addDayBlocks(tx: WriteTx, calls: Calls, seriesCount: number): Promise<void> {
  const size = Math.ceil(calls.length / Math.ceil(calls.length / BLOCK_CALLS));
  for (let start = 0; start < calls.length; start += size) {
    const { rows } = groupRows(
      calls.series.subarray(start, Math.min(start + size, calls.length)),
      seriesCount,
    );
    for (let i = 0; i < rows.length; i++) rows[i]! += start;
    await addCallBlock(tx, "calls", takeCalls(calls, rows));
  }
}
