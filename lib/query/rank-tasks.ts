import { type Cost, replayCost, UNKNOWN_COST } from "@/lib/cost/replay";
import { countCalls } from "@/lib/store/call-blocks";
import { FLAG, NO_TASK } from "@/lib/store/calls";
import { JUDGED_COLUMNS, Verdict } from "@/lib/store/rules";
import type { Collector } from "@/lib/store/scan";
import type { TaskPage } from "./answers";
import { describeTasks, type TaskRef } from "./describe-tasks";
import { Distribution } from "./distribution";
import type { Paging } from "./paging";
import { TASK, TaskTable } from "./task-table";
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

  const rates = ratesOf(view);
  const verdict = new Verdict();
  for (let pass = 0; pass < passes; pass++) {
    const table = new TaskTable();
    const full = () => passes === 1 && table.size > TASKS_PER_PASS;
    const add: Collector["add"] = (calls, places) => {
      if (full()) return;
      for (let row = 0; row < calls.length; row++) {
        const hash = calls.task[row]!;
        if (passes > 1 && Math.floor((hash / 2 ** 53) * passes) !== pass) continue;
        const series = calls.series[row]! | 0;
        const priced =
          rates.cached[series]! >= 0 &&
          verdict.judge(calls, row, view.rulesOf(series), rates.family[series]!);
        const billed = view.query.limits ? verdict.billed : verdict.tokens;
        const cached = priced ? Math.round(billed * rates.cached[series]!) : -1;
        const uncached = priced ? Math.round(billed * rates.uncached[series]!) : 0;
        if (hash === NO_TASK) {
          count(hash, places[row]!, cached, uncached, 1);
          continue;
        }
        const slot = table.slotOf(hash);
        const { data } = table;
        if (calls.flags[row]! & FLAG.taskAssumed) data[slot + TASK.assumed] = 1;
        if (!priced) continue;
        data[slot + TASK.cached] = Math.max(data[slot + TASK.cached]!, 0) + cached;
        data[slot + TASK.uncached]! += uncached;
      }
    };
    await view.scan([{ columns: [...JUDGED_COLUMNS, "task"], add }]);
    if (full()) return null;
    table.visitAll((data, slot) =>
      count(
        data[slot]!,
        0,
        data[slot + TASK.cached]!,
        data[slot + TASK.uncached]!,
        data[slot + TASK.assumed]!,
      ),
    );
  }
  return ranking;
}

/** By series id: the cost of one billed token, or -1 with no price, and the family that it is counted in. */
function ratesOf(view: View) {
  const rates = {
    cached: new Float64Array(view.seriesCount),
    uncached: new Float64Array(view.seriesCount),
    family: new Uint8Array(view.seriesCount),
  };
  for (const id of view.selected) {
    const cost = replayCost(UNITS_PER_USD, view.priceOf(id), view.query);
    rates.cached[id] = cost.cached_usd ?? -1;
    rates.uncached[id] = cost.uncached_usd ?? -1;
    rates.family[id] = view.familyOf(id);
  }
  return rates;
}
