import type { Price } from "@/lib/cost/prices";
import { type Cost, replayCost, UNKNOWN_COST } from "@/lib/cost/replay";
import { memoize } from "@/lib/memoize";
import { countCalls } from "@/lib/store/call-blocks";
import { type Calls, FLAG, NO_TASK } from "@/lib/store/calls";
import { JUDGED_COLUMNS, Verdict } from "@/lib/store/rules";
import type { BatchTasks, Collector } from "@/lib/store/scan";
import type { TaskPage } from "./answers";
import { describeTasks, type TaskRef } from "./describe-tasks";
import { Distribution } from "./distribution";
import type { Paging } from "./paging";
import { NO_COST, TaskTable } from "./task-table";
import { Top } from "./top";
import type { View } from "./view";

/** With more tasks than this, the calls are read several times, each time for a part of the tasks. */
const TASKS_PER_PASS = 1_200_000;
/** Costs are added as whole numbers of this part of a dollar, so that no order of the calls can change a ranking. */
const UNITS_PER_USD = 1e11;
const CALLED = 1;
const PRICED = 2;

export async function rankTasks(view: View, { offset, limit }: Paging): Promise<TaskPage> {
  const calls = countCalls(view.blocks.filter(({ kind }) => kind !== "summary"));
  const ranking =
    (await rankInPasses(view, offset + limit, 1)) ??
    (await rankInPasses(view, offset + limit, Math.ceil(calls / TASKS_PER_PASS)))!;
  const cached = ranking.cached.stats();
  const uncached = ranking.uncached.stats();
  const costOf = (figure: (stats: NonNullable<typeof cached>) => number): Cost =>
    cached && uncached
      ? { uncached_usd: figure(uncached) / UNITS_PER_USD, cached_usd: figure(cached) / UNITS_PER_USD }
      : UNKNOWN_COST;
  return {
    tasks: await describeTasks(view, ranking.top.sorted().slice(offset)),
    total: ranking.total,
    offset,
    limit,
    assumed: ranking.assumed,
    per_task: { mean: costOf(({ sum, count }) => sum / count), p95: costOf(({ p95 }) => p95) },
  };
}

/** Null if a single pass meets too many tasks. */
async function rankInPasses(view: View, size: number, passes: number) {
  const ranking = {
    top: new Top<TaskRef & { score: number; tieBreak: number }>(size),
    cached: new Distribution(),
    uncached: new Distribution(),
    total: 0,
    assumed: 0,
  };
  const count = (hash: number, place: number, cached: number, uncached: number, assumed: number) => {
    ranking.total++;
    ranking.assumed += assumed;
    if (cached >= 0) {
      ranking.cached.add(Math.min(cached, Number.MAX_SAFE_INTEGER));
      ranking.uncached.add(Math.min(uncached, Number.MAX_SAFE_INTEGER));
    }
    const tieBreak = hash || place;
    if (ranking.top.admits(cached, tieBreak)) ranking.top.add({ hash, place, score: cached, tieBreak });
  };

  const addUp = createAdder(view);
  for (let pass = 0; pass < passes; pass++) {
    const table = new TaskTable();
    const full = () => passes === 1 && table.size > TASKS_PER_PASS;
    const add: Collector["add"] = (calls, places, tasks) => {
      if (full()) return;
      const sums = addUp(calls, tasks, (row, cached, uncached) => {
        if (pass === 0) count(NO_TASK, places[row]!, cached, uncached, 1);
      });
      for (let slot = 0; slot < tasks.count; slot++) {
        const hash = tasks.hashes[slot]!;
        const state = sums[3 * slot + 2]!;
        if (state === 0 || Math.floor((hash / 2 ** 53) * passes) !== pass) continue;
        table.add(
          hash,
          state & PRICED ? sums[3 * slot]! : NO_COST,
          sums[3 * slot + 1]!,
          state & FLAG.taskAssumed,
        );
      }
    };
    await view.scan([{ columns: [...JUDGED_COLUMNS, "task"], add }]);
    if (full()) return null;
    table.drain((hash, cached, uncached, assumed) => count(hash, 0, cached, uncached, assumed));
  }
  return ranking;
}

/**
 * Adds up a batch by task. Each slot gets three numbers: its cached cost, its uncached cost, and the bits `CALLED`,
 * `PRICED` and `FLAG.taskAssumed`. A call that is a task of its own goes to `alone`.
 */
function createAdder(view: View) {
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
  let buffer = new Float64Array(0);

  return (
    calls: Calls,
    { slots, count }: BatchTasks,
    alone: (row: number, cached: number, uncached: number) => void,
  ) => {
    buffer = buffer.length < 3 * count ? new Float64Array(6 * count) : buffer.fill(0, 0, 3 * count);
    const sums = buffer;
    const { length, series, task, flags } = calls;
    for (let row = 0; row < length; row++) {
      const id = series[row]! | 0;
      known[id] ??= describe(id);
      const { rate, rules, family } = known[id];
      const priced = rate !== null && verdict.judge(calls, row, rules, family);
      const billed = limits ? verdict.billed : verdict.tokens;
      const cached = priced ? billed * rate.cached : 0;
      const uncached = priced ? billed * rate.uncached : 0;
      if (task[row] === NO_TASK) {
        alone(row, priced ? cached : NO_COST, uncached);
      } else {
        const at = 3 * slots[row]!;
        sums[at]! += cached;
        sums[at + 1]! += uncached;
        sums[at + 2]! |= CALLED | (priced ? PRICED : 0) | (flags[row]! & FLAG.taskAssumed);
      }
    }
    return sums;
  };
}
