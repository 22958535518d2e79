import type { Bin, Stats } from "@/lib/query/answers";

export interface Distribution {
  stats: Pick<Stats, "p95" | "min" | "max">;
  bins: Bin[];
}

/** The test looks at every bin edge, so it asks for more than the usual two standard errors. */
const STANDARD_ERRORS = 3;

/**
 * Whether sizes moved the way that p95 did by more than chance would: at some size, the share of calls at or
 * above it differs by three standard errors. A p95 alone cannot tell, as that of a long tail swings widely.
 */
export function isClearShift(before: Distribution, after: Distribution): boolean {
  const [low, high] = before.stats.p95 <= after.stats.p95 ? [before, after] : [after, before];
  // Sizes that vary little can move and yet stay in one bin.
  if (low.stats.max < high.stats.min) return true;
  const callsFrom = ({ bins }: Distribution, edge: number) =>
    bins.reduce((sum, bin) => sum + (bin.from >= edge ? bin.calls : 0), 0);
  const [lowCalls, highCalls] = [callsFrom(low, 0), callsFrom(high, 0)];
  return high.bins.some(({ from }) => {
    const [lowAbove, highAbove] = [callsFrom(low, from), callsFrom(high, from)];
    const pooled = (lowAbove + highAbove) / (lowCalls + highCalls);
    const error = Math.sqrt(pooled * (1 - pooled) * (1 / lowCalls + 1 / highCalls));
    return highAbove / highCalls - lowAbove / lowCalls > STANDARD_ERRORS * error;
  });
}
