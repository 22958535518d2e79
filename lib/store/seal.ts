import { addCallBlock, countCalls, readCalls } from "./call-blocks";
import { type Calls, concatCalls, groupRows, takeCalls } from "./calls";
import { DAY_MS, dayOf, spanOf } from "./days";
import { BLOCK_CALLS } from "./scan";
import type { Snapshot } from "./snapshot";
import type { State } from "./state";
import type { WriteTx } from "./store";
import { mergeSummaries, summarise } from "./summary";
import { addSummaryBlock, readSummary, recountDay } from "./summary-blocks";

/** Every query reads the whole log, so it is kept this short. */
const MAX_LOG_CALLS = 2 * BLOCK_CALLS;
const MAX_LOG_BLOCKS = 256;
/** A day's block below this size is written again with the day's next calls. */
const SMALL_BLOCK_CALLS = BLOCK_CALLS / 4;

export async function appendToLog(tx: WriteTx, state: State, calls: Calls): Promise<void> {
  for (let start = 0; start < calls.length; start += BLOCK_CALLS) {
    const length = Math.min(BLOCK_CALLS, calls.length - start);
    await addCallBlock(
      tx,
      "log",
      length === calls.length
        ? calls
        : takeCalls(
            calls,
            Int32Array.from({ length }, (_, i) => start + i),
          ),
    );
    state.logBlocks++;
  }
  state.logCalls += calls.length;
}

export function isLogFull({ logCalls, logBlocks }: State): boolean {
  return logCalls >= MAX_LOG_CALLS || logBlocks >= MAX_LOG_BLOCKS;
}

/** Moves the log's calls into the blocks and the summaries of their days. The caller saves the state. */
export async function sealLog(tx: WriteTx, snapshot: Snapshot): Promise<void> {
  const log = await tx.blocks({ kind: "log" });
  const calls = await readCalls(tx, log);
  await tx.removeBlocks(log.map(({ id }) => id));
  snapshot.state.logBlocks = 0;
  snapshot.state.logCalls = 0;
  const days = calls.ts.map((ts) => Math.floor(ts / DAY_MS));
  const { rows, starts } = groupRows(days, days.reduce((last, day) => Math.max(last, day), 0) + 1);
  for (let day = 0; day + 2 < starts.length; day++) {
    const ofDay = rows.subarray(starts[day], starts[day + 1]);
    if (ofDay.length > 0)
      await addToDay(tx, snapshot, ofDay.length === calls.length ? calls : takeCalls(calls, ofDay));
  }
}

async function addToDay(tx: WriteTx, snapshot: Snapshot, calls: Calls): Promise<void> {
  const day = dayOf(calls.ts[0]!);
  const blocks = await tx.blocks({ fromMs: day, toMs: day + DAY_MS });
  const earlier = blocks.filter(({ kind }) => kind === "calls");
  const small = earlier.filter((block) => block.calls < SMALL_BLOCK_CALLS).slice(-1);
  const all = small.length > 0 ? concatCalls(await readCalls(tx, small), calls) : calls;
  await tx.removeBlocks(small.map(({ id }) => id));
  await addDayBlocks(tx, all, snapshot.seriesCount);

  const summaries = blocks.filter(({ kind }) => kind === "summary");
  const current = summaries.find((block) => spanOf(block) === DAY_MS && block.rules === snapshot.rulesHash);
  if (!current && earlier.length > 0) return recountDay(tx, day, snapshot);
  const added = summarise(calls, snapshot);
  const summary = current
    ? mergeSummaries([await readSummary(tx, current), added], snapshot.seriesCount)
    : added;
  // The longer summaries that include the day go too. Upkeep builds them again.
  await tx.removeBlocks(summaries.map(({ id }) => id));
  const total = countCalls(earlier) + calls.length;
  await addSummaryBlock(tx, summary, {
    firstMs: day,
    lastMs: day + DAY_MS - 1,
    calls: total,
    rules: snapshot.rulesHash,
  });
}

/** Blocks are cut in order of arrival, which mostly follows time, and sorted by series, in which order they are read. */
async function addDayBlocks(tx: WriteTx, calls: Calls, seriesCount: number): Promise<void> {
  const size = Math.ceil(calls.length / Math.ceil(calls.length / BLOCK_CALLS));
  for (let start = 0; start < calls.length; start += size) {
    const { rows } = groupRows(
      calls.series.subarray(start, Math.min(start + size, calls.length)),
      seriesCount,
    );
    await addCallBlock(
      tx,
      "calls",
      takeCalls(
        calls,
        rows.map((row) => row + start),
      ),
    );
  }
}
