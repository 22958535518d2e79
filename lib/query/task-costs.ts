import type { Price } from "@/lib/cost/prices";
import { replayCost } from "@/lib/cost/replay";
import { memoize } from "@/lib/memoize";
import { FLAG, NO_TASK } from "@/lib/store/calls";
import { JUDGED_COLUMNS, Verdict } from "@/lib/store/rules";
import type { Collector } from "@/lib/store/scan";
import { NO_COST } from "./task-table";
import type { View } from "./view";

/** Costs are added as whole numbers of this part of a dollar, so that no order of the calls can change a ranking. */
export const UNITS_PER_USD = 1e11;
/** Beside `FLAG.taskAssumed` in a task's marks. */
const CALLED = 1;
const PRICED = 2;

/** `place` is that of a call that is a task of its own, whose hash is `NO_TASK`. */
type Visitor = (hash: number, cached: number, uncached: number, assumed: number, place: number) => void;

/** Adds up each block by task, and hands over what each task cost in that block. */
export function taskCostCollector(view: View, visit: Visitor): Collector {
  const perToken = memoize((price: Price | null) => {
    const { cached_usd, uncached_usd } = replayCost(UNITS_PER_USD, price, view.query);
    return cached_usd === null || uncached_usd === null
      ? null
      : { cached: Math.round(cached_usd), uncached: Math.round(uncached_usd) };
  });
  const describe = (id: number) => ({
    rate: perToken(view.priceOf(id)),
    rules: view.rulesOf(id),
    family: view.familyOf(id),
  });
  const known = new Array<ReturnType<typeof describe> | undefined>(view.seriesCount).fill(undefined);
  const verdict = new Verdict();
  const { limits } = view.query;
  const mostTasks = view.blocks.reduce((most, { tasks }) => Math.max(most, tasks), 0) + 1;
  const sums = new Float64Array(2 * mostTasks);
  const marks = new Uint8Array(mostTasks);

  return {
    columns: [...JUDGED_COLUMNS, "task"],
    add(calls, placeOf) {
      const { length, series, task, taskHashes, flags } = calls;
      sums.fill(0, 0, 2 * taskHashes.length);
      marks.fill(0, 0, taskHashes.length);
      for (let row = 0; row < length; row++) {
        const id = series[row]!;
        known[id] ??= describe(id);
        const { rate, rules, family } = known[id];
        const priced = rate !== null && verdict.judge(calls, row, rules, family);
        const billed = limits ? verdict.billed : verdict.tokens;
        const cached = priced ? billed * rate.cached : 0;
        const uncached = priced ? billed * rate.uncached : 0;
        const at = task[row]!;
        if (at === NO_TASK) {
          visit(NO_TASK, priced ? cached : NO_COST, uncached, 1, placeOf(row));
        } else {
          sums[2 * at]! += cached;
          sums[2 * at + 1]! += uncached;
          marks[at]! |= CALLED | (priced ? PRICED : 0) | (flags[row]! & FLAG.taskAssumed);
        }
      }
      for (let at = 0; at < taskHashes.length; at++) {
        if (marks[at] === 0) continue;
        const cached = marks[at]! & PRICED ? sums[2 * at]! : NO_COST;
        visit(taskHashes[at]!, cached, sums[2 * at + 1]!, marks[at]! & FLAG.taskAssumed ? 1 : 0, 0);
      }
    },
  };
}
