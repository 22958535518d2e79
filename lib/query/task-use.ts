import { countCalls } from "@/lib/store/call-blocks";
import { FLAG, NO_TASK } from "@/lib/store/calls";
import type { Collector } from "@/lib/store/scan";
import type { Block } from "@/lib/store/store";
import type { TaskUse } from "./answers";
import { Distribution } from "./distribution";
import { TaskCounts } from "./task-counts";
import type { View } from "./view";

/** How many tasks are followed for one tool, and for all together. */
const MOST_PER_TOOL = 20_000;
const LEAST_PER_TOOL = 20;
const MOST_IN_ALL = 50_000;
/** Up to this many calls, every task is followed. */
const ALL_TASKS_CALLS = 200_000;

/** Counts calls by tool and task. A tool with too many tasks keeps those with the lowest hashes, a fair sample. */
export function taskUseCollector(view: View): Collector & { finish(): TaskUse[] } {
  const { tools, toolOf } = view.byTool();
  const room = Math.min(MOST_PER_TOOL, Math.max(LEAST_PER_TOOL, MOST_IN_ALL / tools.length));
  const perTool = () => new Float64Array(tools.length);
  const [belowHash, called, alone, assumed] = [perTool().fill(2 ** 53), perTool(), perTool(), perTool()];
  const followed = new TaskCounts(belowHash);
  /** About how many of each tool's tasks are followed. */
  const held = perTool();
  let seen = 0;
  const isInside = ({ kind, firstMs, lastMs }: Block) =>
    kind !== "summary" && firstMs >= view.fromMs && lastMs < view.toMs;
  const leastCalls = view.selectsAll ? countCalls(view.blocks.filter(isInside)) : 0;

  return {
    columns: ["series", "task", "flags"],

    add({ length, series, task, taskHashes, flags }) {
      seen += length;
      const samples = Math.max(seen, leastCalls) > ALL_TASKS_CALLS;
      for (let row = 0; row < length; row++) {
        const tool = toolOf[series[row]!]!;
        called[tool]!++;
        if (flags[row]! & FLAG.taskAssumed) assumed[tool]!++;
        const hash = taskHashes[task[row]!]!;
        if (hash >= belowHash[tool]!) continue;
        if (hash === NO_TASK) alone[tool]!++;
        else if (followed.add(tool, hash, 1) && ++held[tool]! > room && samples) {
          belowHash[tool]! /= 2;
          held[tool]! /= 2;
        }
      }
    },

    finish() {
      const perTask = tools.map(() => new Distribution());
      followed.visitAll((tool, _, calls) => perTask[tool]!.add(calls));
      return tools.flatMap(({ server, tool }, position) => {
        const calls = called[position]!;
        const inTasks = calls - alone[position]!;
        if (calls === 0) return [];
        const counts = perTask[position]!;
        const sample = counts.stats();
        const share = sample ? sample.sum / inTasks : Math.min(1, MOST_PER_TOOL / calls);
        for (let i = Math.ceil(alone[position]! * share); i > 0; i--) counts.add(1);
        const tasks = (sample ? Math.round(sample.count / share) : inTasks) + alone[position]!;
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
      });
    },
  };
}
