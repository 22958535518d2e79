import { FLAG, NO_TASK } from "@/lib/store/calls";
import type { Collector } from "@/lib/store/scan";
import type { TaskUse } from "./answers";
import { Distribution } from "./distribution";
import { toolsOf, type View } from "./view";

/** How many tasks are followed for one tool, and for all together. */
const MOST_PER_TOOL = 20_000;
const LEAST_PER_TOOL = 20;
const MOST_IN_ALL = 100_000;
/** Up to this many calls, every task is followed. */
const ALL_TASKS_CALLS = 200_000;

/** Counts calls by tool and task. A tool with too many tasks keeps those with the lowest hashes, a fair sample. */
export function taskUseCollector(view: View): Collector & { finish(): TaskUse[] } {
  const { tools, toolOf } = toolsOf(view);
  const room = Math.min(MOST_PER_TOOL, Math.max(LEAST_PER_TOOL, MOST_IN_ALL / tools.length));
  const followed = tools.map(() => new Map<number, number>());
  const perTool = () => new Float64Array(tools.length);
  const [belowHash, inTasks, alone, assumed] = [perTool().fill(2 ** 53), perTool(), perTool(), perTool()];
  let seen = 0;

  return {
    columns: ["series", "task", "flags"],

    add({ length, series, task, flags }) {
      seen += length;
      for (let row = 0; row < length; row++) {
        const tool = toolOf[series[row]! | 0]!;
        const hash = task[row]!;
        if (flags[row]! & FLAG.taskAssumed) assumed[tool]!++;
        if (hash === NO_TASK) alone[tool]!++;
        else inTasks[tool]!++;
        if (hash === NO_TASK || hash >= belowHash[tool]!) continue;
        const tasks = followed[tool]!;
        tasks.set(hash, (tasks.get(hash) ?? 0) + 1);
        if (tasks.size <= room || seen <= ALL_TASKS_CALLS) continue;
        belowHash[tool]! /= 2;
        for (const other of tasks.keys()) if (other >= belowHash[tool]!) tasks.delete(other);
      }
    },

    finish: () =>
      tools.flatMap(({ server, tool }, position) => {
        const calls = inTasks[position]! + alone[position]!;
        if (calls === 0) return [];
        const counts = new Distribution();
        for (const count of followed[position]!.values()) counts.add(count);
        const sample = counts.stats();
        const share = sample ? sample.sum / inTasks[position]! : Math.min(1, MOST_PER_TOOL / calls);
        for (let i = Math.ceil(alone[position]! * share); i > 0; i--) counts.add(1);
        const tasks = (sample ? Math.round(sample.count / share) : inTasks[position]!) + alone[position]!;
        const { p95 = 1, max = 1 } = counts.stats() ?? {};
        const sampled = belowHash[position]! < 2 ** 53;
        return [
          {
            server,
            tool,
            tasks,
            calls_per_task: { mean: calls / tasks, p95, max },
            assumed: assumed[position]!,
            sampled,
          },
        ];
      }),
  };
}
