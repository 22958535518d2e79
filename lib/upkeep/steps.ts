import { countCalls, readCalls } from "@/lib/store/call-blocks";
import {
  cover,
  DAY_MS,
  dayOf,
  floorTo,
  isDaySummary,
  isUsable,
  LONG_SPANS_MS,
  spanOf,
} from "@/lib/store/days";
import { sealLog } from "@/lib/store/seal";
import { readSnapshot, type Snapshot } from "@/lib/store/snapshot";
import { saveState } from "@/lib/store/state";
import type { Block, Context, ReadTx, WriteTx } from "@/lib/store/store";
import { CALLS_PER_SERIES, summarisePeriod, updateDay } from "@/lib/store/summarise";
import { expiredPostedKeys, forgetPostedKeys } from "@/lib/store/untimed-keys";
import { discardDocuments } from "./discard";

type Step = (tx: WriteTx) => Promise<void>;

/** A log of this many calls is sealed once nothing more is arriving. */
const IDLE_LOG_CALLS = 4096;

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
  const stale = blocks.findLast((block) => isDaySummary(block) && !isUsable(block, snapshot));
  if (stale) return (tx) => updateDay(tx, stale.firstMs, snapshot);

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

  const keys = await expiredPostedKeys(tx, nowMs);
  return keys.length > 0 ? (tx) => forgetPostedKeys(tx, keys) : longSummaryStep(blocks, snapshot);
}

async function pruneOldestDay(tx: WriteTx, snapshot: Snapshot, expired: Block[]): Promise<void> {
  const day = dayOf(
    expired.reduce((first, block) => Math.min(first, block.firstMs), Number.POSITIVE_INFINITY),
  );
  const toMs = day + DAY_MS;
  const blocks = expired.filter(({ firstMs }) => firstMs < toMs);
  // However few its calls, the summary is all that will be left of the day.
  if (!(await tx.blocks({ fromMs: day, toMs })).some(isDaySummary))
    await summarisePeriod(tx, { fromMs: day, spanMs: DAY_MS }, snapshot, blocks);
  for (const block of blocks) await discardDocuments(tx, await readCalls(tx, [block]), true);
  await tx.removeBlocks(blocks.map(({ id }) => id));
  snapshot.state.prunedBeforeMs = Math.max(snapshot.state.prunedBeforeMs, toMs);
  await saveState(tx, snapshot.state);
}

/** Finds a run of days that has no summary of its own. The newest day's is left, as each seal would drop it. */
function longSummaryStep(blocks: Block[], snapshot: Snapshot): Step | undefined {
  const sealed = blocks.filter(({ kind }) => kind !== "log");
  const days = sealed.filter((block) => spanOf(block) <= DAY_MS);
  const newestMs = days.reduce((last, { firstMs }) => Math.max(last, firstMs), 0);
  for (const spanMs of LONG_SPANS_MS) {
    const existing = sealed.filter((block) => spanOf(block) === spanMs);
    const starts = new Set(days.map(({ firstMs }) => floorTo(firstMs, spanMs)));
    for (const block of existing) if (isUsable(block, snapshot)) starts.delete(block.firstMs);
    for (const fromMs of starts) {
      const { summaries, raw } = cover(sealed, { fromMs, toMs: fromMs + spanMs }, snapshot);
      const parts = [...summaries, ...raw];
      const worthMerging = parts.length > 1 && countCalls(parts) >= CALLS_PER_SERIES * snapshot.seriesCount;
      if (fromMs + spanMs > newestMs || !worthMerging) continue;
      return async (tx) => {
        await tx.removeBlocks(existing.filter(({ firstMs }) => firstMs === fromMs).map(({ id }) => id));
        await summarisePeriod(tx, { fromMs, spanMs }, snapshot, parts);
      };
    }
  }
  return undefined;
}
