import { countCalls, readCalls } from "@/lib/store/call-blocks";
import { cover, DAY_MS, dayOf, floorTo, isUsable, LONG_SPANS_MS, spanOf } from "@/lib/store/days";
import { expiredRecentKeys, forgetRecentKeys } from "@/lib/store/duplicates";
import { sealLog } from "@/lib/store/seal";
import { readSnapshot, type Snapshot } from "@/lib/store/snapshot";
import { saveState } from "@/lib/store/state";
import type { Block, Context, ReadTx, WriteTx } from "@/lib/store/store";
import { mergeSummaries, type Summary } from "@/lib/store/summary";
import { addSummaryBlock, readSummary, recountDay } from "@/lib/store/summary-blocks";
import { discardDocuments } from "./discard";

type Step = (tx: WriteTx) => Promise<void>;

/** A log of this many calls is sealed once nothing more is arriving. */
const IDLE_LOG_CALLS = 4096;
/** With fewer calls than this for each series, a longer summary is hardly smaller than its parts. */
const CALLS_PER_SERIES = 5;

/**
 * Does one piece of background work, and says whether there was any. Queries are right without it, only slower.
 * `idle` says that no event has arrived lately.
 */
export async function runUpkeepStep(context: Context, idle: boolean): Promise<boolean> {
  const find = async (tx: ReadTx) => nextStep(tx, await readSnapshot(tx, context.store), context.now(), idle);
  if (!(await context.store.read(find))) return false;
  // Another replica may have done it meanwhile, so it is looked for again under the lock.
  await context.store.write(async (tx) => (await find(tx))?.(tx));
  return true;
}

async function nextStep(
  tx: ReadTx,
  snapshot: Snapshot,
  nowMs: number,
  idle: boolean,
): Promise<Step | undefined> {
  const blocks = await tx.blocks();
  const days = blocks.filter((block) => block.kind === "summary" && spanOf(block) === DAY_MS);
  const stale = days.findLast((day) => !isUsable(day, snapshot));
  if (stale) return (tx) => recountDay(tx, stale.firstMs, snapshot);

  const { retention_days } = snapshot.settings;
  const cutoffMs = retention_days ? dayOf(nowMs - retention_days * DAY_MS) : 0;
  const expired = blocks.filter((block) => block.kind !== "summary" && block.firstMs < cutoffMs);
  if (expired.some(({ kind }) => kind === "log") || (idle && snapshot.state.logCalls >= IDLE_LOG_CALLS)) {
    return async (tx) => {
      await sealLog(tx, snapshot);
      await saveState(tx, snapshot.state);
    };
  }
  if (expired.length > 0) return (tx) => pruneOldestDay(tx, snapshot, expired);

  const keys = await expiredRecentKeys(tx, nowMs);
  return keys.length > 0 ? (tx) => forgetRecentKeys(tx, keys) : longSummaryStep(blocks, days, snapshot);
}

async function pruneOldestDay(tx: WriteTx, { state }: Snapshot, expired: Block[]): Promise<void> {
  const endMs =
    dayOf(expired.reduce((first, block) => Math.min(first, block.firstMs), Number.POSITIVE_INFINITY)) +
    DAY_MS;
  const blocks = expired.filter(({ firstMs }) => firstMs < endMs);
  for (const block of blocks) await discardDocuments(tx, await readCalls(tx, [block]), true);
  await tx.removeBlocks(blocks.map(({ id }) => id));
  // Time 0 holds the keys of imported rows that had no time.
  await tx.releaseKeyRange(1, endMs);
  state.prunedBeforeMs = Math.max(state.prunedBeforeMs, endMs);
  await saveState(tx, state);
}

/** Finds a run of days that has no summary of its own. The newest day's is left, as each seal would drop it. */
function longSummaryStep(blocks: Block[], days: Block[], snapshot: Snapshot): Step | undefined {
  const newestMs = days.reduce((last, { firstMs }) => Math.max(last, firstMs), 0);
  for (const spanMs of LONG_SPANS_MS) {
    const existing = blocks.filter((block) => block.kind === "summary" && spanOf(block) === spanMs);
    const starts = new Set(days.map(({ firstMs }) => floorTo(firstMs, spanMs)));
    for (const block of existing) if (isUsable(block, snapshot)) starts.delete(block.firstMs);
    for (const fromMs of starts) {
      const toMs = fromMs + spanMs;
      const { summaries } = cover(blocks, { fromMs, toMs }, snapshot);
      const worthMerging =
        summaries.length > 1 && countCalls(summaries) >= CALLS_PER_SERIES * snapshot.seriesCount;
      if (toMs > newestMs || !worthMerging) continue;
      return async (tx) => {
        const parts: Summary[] = [];
        for (const block of summaries) parts.push(await readSummary(tx, block));
        await tx.removeBlocks(existing.filter(({ firstMs }) => firstMs === fromMs).map(({ id }) => id));
        const block = {
          firstMs: fromMs,
          lastMs: toMs - 1,
          calls: countCalls(summaries),
          rules: snapshot.rulesHash,
        };
        await addSummaryBlock(tx, mergeSummaries(parts, snapshot.seriesCount), block);
      };
    }
  }
  return undefined;
}
