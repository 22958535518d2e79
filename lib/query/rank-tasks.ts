import type { Price } from "@/lib/cost/prices";
import { type Cost, replayCost, UNKNOWN_COST } from "@/lib/cost/replay";
import { memoize } from "@/lib/memoize";
import { countCalls } from "@/lib/store/call-blocks";
import { type Calls, FLAG, NO_TASK } from "@/lib/store/calls";
import { JUDGED_COLUMNS, Verdict } from "@/lib/store/rules";
import type { Collector } from "@/lib/store/scan";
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

  const costs = costsOf(view);
  // A batch has few tasks, which are added up where the processor's cache holds them before they join the rest.
  const batch = new TaskTable();
  for (let pass = 0; pass < passes; pass++) {
    const table = new TaskTable();
    const full = () => passes === 1 && table.size > TASKS_PER_PASS;
    const add: Collector["add"] = (calls, places) => {
      if (full()) return;
      const { cached, uncached } = costs(calls);
      addUp(calls, cached, uncached, batch, (row) => {
        if (pass === 0) count(NO_TASK, places[row]!, cached[row]!, uncached[row]!, 1);
      });
      batch.drain((hash, ...figures) => {
        if (Math.floor((hash / 2 ** 53) * passes) === pass) table.add(hash, ...figures);
      });
    };
    await view.scan([{ columns: [...JUDGED_COLUMNS, "task"], add }]);
    if (full()) return null;
    table.drain((hash, ...figures) => count(hash, 0, ...figures));
  }
  return ranking;
}

function addUp(
  { length, task, flags }: Calls,
  cached: Float64Array,
  uncached: Float64Array,
  table: TaskTable,
  alone: (row: number) => void,
): void {
  for (let row = 0; row < length; row++) {
    if (task[row] === NO_TASK) alone(row);
    else table.add(task[row]!, cached[row]!, uncached[row]!, flags[row]! & FLAG.taskAssumed);
  }
}

/** Prices each call of a batch. The arrays are reused. */
function costsOf(view: View): (calls: Calls) => { cached: Float64Array; uncached: Float64Array } {
  const perToken = memoize((price: Price | null) => replayCost(UNITS_PER_USD, price, view.query));
  const rates = view.series.map(() => ({ cached: NO_COST, uncached: 0 }));
  for (const id of view.selected) {
    const { cached_usd, uncached_usd } = perToken(view.priceOf(id));
    rates[id] = { cached: Math.round(cached_usd ?? NO_COST), uncached: Math.round(uncached_usd ?? 0) };
  }
  const verdict = new Verdict();
  const costs = { cached: new Float64Array(0), uncached: new Float64Array(0) };
  return (calls) => {
    if (costs.cached.length < calls.length) {
      costs.cached = new Float64Array(calls.length);
      costs.uncached = new Float64Array(calls.length);
    }
    const { cached, uncached } = costs;
    const { length, series } = calls;
    const { limits } = view.query;
    // Blocks are sorted by series, so what depends on it is looked up once for each run.
    for (let row = 0; row < length; ) {
      const id = series[row]! | 0;
      const rules = view.rulesOf(id);
      const family = view.familyOf(id);
      const rate = rates[id]!;
      do {
        const priced = rate.cached !== NO_COST && verdict.judge(calls, row, rules, family);
        const billed = limits ? verdict.billed : verdict.tokens;
        cached[row] = priced ? billed * rate.cached : NO_COST;
        uncached[row] = priced ? billed * rate.uncached : 0;
      } while (++row < length && series[row] === id);
    }
    return costs;
  };
}
