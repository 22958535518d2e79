import { createBuilder, type Records, type Summary } from "@/lib/store/summary";
import { RES_BYTES_ONLY, SUM, type Tally, TOKEN_SUM } from "@/lib/store/tally";
import type { Grouping } from "./grouping";
import type { View } from "./view";

/** What is kept of each group apart from its tool, so that it can be priced. */
export const GROUP_SUM = { calls: 0, sized: 1, tokens: 2, unbilled: 3, undelivered: 4 } as const;
export const GROUP_SUMS = 5;

/** Some calls, cut down to what one kind of query reads. */
export interface Fold {
  /** Each has at most one record for a unit, under the unit's first series. */
  summaries: Summary[];
  /** The `Grouping.firsts` of the time, and `GROUP_SUMS` numbers for each. */
  firsts: Int32Array;
  sums: Float64Array;
}

export function emptyFold({ firsts, count, resBytesOnly }: Grouping): Fold {
  return { summaries: [], firsts, sums: new Float64Array(resBytesOnly ? 0 : count * GROUP_SUMS) };
}

/** A folded record has the tokens of whichever families were wanted in the place of the first. */
export function foldedFamily({ resBytesOnly }: Grouping): number {
  return resBytesOnly ? RES_BYTES_ONLY : 0;
}

/** Adds records that are found by group. */
export function addToFold(fold: Fold, records: Records, grouping: Grouping, view: View): void {
  const { firsts, ends, resBytesOnly } = grouping;
  const builder = createBuilder();
  const { tally } = builder;
  let group = 0;
  for (const end of ends) {
    const first = firsts[group]!;
    for (; group < end; group++) {
      if (records.count(group) === 0) continue;
      // The tally runs over the whole unit, so a group's part of it is what adding that group adds.
      if (!resBytesOnly) addSums(fold.sums, group, tally, -1);
      records.addTo(tally, group, resBytesOnly ? RES_BYTES_ONLY : view.familyOf(firsts[group]!));
      if (!resBytesOnly) addSums(fold.sums, group, tally, 1);
    }
    if (tally.sums[SUM.calls] === 0) continue;
    if (resBytesOnly) tally.resBytes.coarsen();
    builder.finishSeries(first, foldedFamily(grouping));
  }
  fold.summaries.push(builder.finish());
}

function addSums(target: Float64Array, group: number, tally: Tally, sign: number): void {
  const at = group * GROUP_SUMS;
  const { sums, tokens } = tally.families[0]!;
  target[at + GROUP_SUM.calls]! += sign * tally.sums[SUM.calls]!;
  target[at + GROUP_SUM.sized]! += sign * tokens.count;
  target[at + GROUP_SUM.tokens]! += sign * tokens.sum;
  target[at + GROUP_SUM.unbilled]! += sign * sums[TOKEN_SUM.unbilled]!;
  target[at + GROUP_SUM.undelivered]! += sign * sums[TOKEN_SUM.undelivered]!;
}

export function bytesOfFold({ summaries, firsts, sums }: Fold): number {
  const rest = 1000 + firsts.byteLength + sums.byteLength;
  return summaries.reduce(
    (sum, { records, index }) => sum + records.length + 5 * index.series.byteLength,
    rest,
  );
}
