import type { Block } from "./store";

export const DAY_MS = 86_400_000;

/** Summaries cover one UTC day, or an aligned run of this many. */
export const LONG_SPANS_MS = [8 * DAY_MS, 64 * DAY_MS];

export function floorTo(ms: number, stepMs: number): number {
  return Math.floor(ms / stepMs) * stepMs;
}

export function dayOf(ms: number): number {
  return floorTo(ms, DAY_MS);
}

export function spanOf({ firstMs, lastMs }: Block): number {
  return lastMs + 1 - firstMs;
}

export function isDaySummary(block: Block): boolean {
  return block.kind === "summary" && spanOf(block) === DAY_MS;
}

export interface Period {
  fromMs: number;
  /** Excluded. */
  toMs: number;
}

/** What decides whether a stored summary can be used. */
export interface Freshness {
  rulesHash: number;
  prunedBeforeMs: number;
}

/** A day whose calls are gone keeps its summary, whatever limits it was counted under. */
export function isUsable(summary: Block, { rulesHash, prunedBeforeMs }: Freshness): boolean {
  return summary.rules === rulesHash || (isDaySummary(summary) && summary.firstMs < prunedBeforeMs);
}

/** The fewest summaries that lie inside a period, and the blocks of calls that they leave uncovered. */
export function cover(
  blocks: Block[],
  { fromMs, toMs }: Period,
  freshness: Freshness,
  maxSpanMs = Number.POSITIVE_INFINITY,
) {
  const candidates = blocks
    .filter((block) => block.kind === "summary" && block.firstMs >= fromMs && block.lastMs < toMs)
    .filter((block) => spanOf(block) <= maxSpanMs && isUsable(block, freshness))
    .sort((a, b) => spanOf(b) - spanOf(a));
  const covered = new Set<number>();
  const summaries = candidates.filter((summary) => {
    if (covered.has(summary.firstMs)) return false;
    for (let day = summary.firstMs; day < summary.lastMs; day += DAY_MS) covered.add(day);
    return true;
  });
  const raw = blocks
    .filter((block) => block.firstMs < toMs && block.lastMs >= fromMs)
    .filter(
      (block) => block.kind === "log" || (block.kind === "calls" && !covered.has(dayOf(block.firstMs))),
    );
  return { summaries, raw };
}
