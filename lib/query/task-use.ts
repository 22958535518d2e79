import { FLAG, NO_TASK } from "@/lib/store/calls";
import type { Collector } from "@/lib/store/scan";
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
  const [belowHash, inTasks, alone, assumed] = [perTool().fill(2 ** 53), perTool(), perTool(), perTool()];
  const followed = new TaskCounts(belowHash);
  /** About how many of each tool's tasks are followed. */
  const held = perTool();
  let seen = 0;

  return {
    columns: ["series", "task", "flags"],

    add({ length, series, task, taskHashes, flags }) {
      seen += length;
      // A day's blocks are sorted by series, so a tool's calls come in runs.
      for (let row = 0; row < length; ) {
        const id = series[row]!;
        const start = row;
        const tool = toolOf[id]!;
        let below = belowHash[tool]!;
        let runAlone = 0;
        let runAssumed = 0;
        for (; row < length && series[row] === id; row++) {
          if (flags[row]! & FLAG.taskAssumed) runAssumed++;
          const hash = taskHashes[task[row]!]!;
          if (hash >= below) continue;
          if (hash === NO_TASK) runAlone++;
          else if (followed.add(tool, hash, 1) && ++held[tool]! > room && seen > ALL_TASKS_CALLS) {
            below /= 2;
            belowHash[tool] = below;
            held[tool]! /= 2;
          }
        }
        assumed[tool]! += runAssumed;
        alone[tool]! += runAlone;
        inTasks[tool]! += row - start - runAlone;
      }
    },

    finish() {
      const perTask = tools.map(() => new Distribution());
      followed.visitAll((tool, _, calls) => perTask[tool]!.add(calls));
      return tools.flatMap(({ server, tool }, position) => {
        const calls = inTasks[position]! + alone[position]!;
        if (calls === 0) return [];
        const counts = perTask[position]!;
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
      });
    },
  };
}
