import { type Cost, UNKNOWN_COST } from "@/lib/cost/replay";
import { BitFilter, ROUGH } from "@/lib/store/bit-filter";
import { NO_TASK } from "@/lib/store/calls";
import { type Collector, scan } from "@/lib/store/scan";
import { NO_FILTER } from "@/lib/store/select-rows";
import type { TaskPage } from "./answers";
import { describeTasks, type TaskRef } from "./describe-tasks";
import { Distribution } from "./distribution";
import type { Paging } from "./paging";
import { taskCostCollector, UNITS_PER_USD } from "./task-costs";
import { TaskTable } from "./task-table";
import { Top } from "./top";
import type { View } from "./view";

/** With more tasks than this that span blocks, the calls are read several times, each time for a part of them. */
const TASKS_PER_PASS = 600_000;

export async function rankTasks(view: View, { offset, limit }: Paging): Promise<TaskPage> {
  const top = new Top<TaskRef & { score: number; tieBreak: number }>(offset + limit);
  const costs = { cached: new Distribution(), uncached: new Distribution() };
  let total = 0;
  let assumedTotal = 0;
  const count = (hash: number, cached: number, uncached: number, assumed: number, place = 0) => {
    total++;
    assumedTotal += assumed;
    if (cached >= 0) {
      costs.cached.add(Math.min(cached, Number.MAX_SAFE_INTEGER));
      costs.uncached.add(Math.min(uncached, Number.MAX_SAFE_INTEGER));
    }
    const tieBreak = hash || place;
    if (top.admits(cached, tieBreak)) top.add({ hash, place, score: cached, tieBreak });
  };

  const spanning = await findSpanningTasks(view);
  const passes = Math.max(1, Math.ceil(spanning.count / TASKS_PER_PASS));
  const table = new TaskTable();
  for (let pass = 0; pass < passes; pass++) {
    await view.scan([
      taskCostCollector(view, (hash, cached, uncached, assumed, place) => {
        if (hash === NO_TASK || !spanning.filter.mayHave(hash)) {
          if (pass === 0) count(hash, cached, uncached, assumed, place);
        } else if (Math.floor((hash / 2 ** 53) * passes) === pass) table.add(hash, cached, uncached, assumed);
      }),
    ]);
    table.drain(count);
  }

  const [cached, uncached] = [costs.cached.stats(), costs.uncached.stats()];
  const costOf = (figure: (stats: NonNullable<typeof cached>) => number): Cost =>
    cached && uncached
      ? { uncached_usd: figure(uncached) / UNITS_PER_USD, cached_usd: figure(cached) / UNITS_PER_USD }
      : UNKNOWN_COST;
  return {
    tasks: await describeTasks(view, top.sorted().slice(offset)),
    total,
    offset,
    limit,
    assumed: assumedTotal,
    per_task: { mean: costOf(({ sum, count }) => sum / count), p95: costOf(({ p95 }) => p95) },
  };
}

/** Every task that has calls in several blocks, and a few others. The rest are whole once their block is added up. */
async function findSpanningTasks({ tx, blocks: all }: View) {
  const blocks = all.filter(({ tasks }) => tasks > 0);
  const listed = blocks.reduce((sum, { tasks }) => sum + tasks, 0);
  const seen = new BitFilter(listed, ROUGH);
  const spanning = { filter: new BitFilter(listed / 2, ROUGH), count: 0 };
  const add: Collector["add"] = ({ taskHashes }) => {
    for (let at = NO_TASK + 1; at < taskHashes.length; at++)
      if (!seen.add(taskHashes[at]!) && spanning.filter.add(taskHashes[at]!)) spanning.count++;
  };
  await scan(tx, blocks, NO_FILTER, [{ columns: ["taskHashes"], add }]);
  return spanning;
}
