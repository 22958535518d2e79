import type { Leaderboard, TaskUse, Tool } from "@/lib/query/answers";
import { rankTools } from "@/lib/query/leaderboard";
import type { Query } from "@/lib/query/query";
import { readTotals } from "@/lib/query/summaries";
import { withView } from "@/lib/query/view";
import { byToolKey, toolKey } from "@/lib/report/report";
import type { Sketch } from "@/lib/store/sketch";
import type { Context } from "@/lib/store/store";
import type { Histogram } from "./shift";

/** What one side knows of a tool. */
export interface Observed {
  tool: Tool;
  sizes: Record<"res_bytes" | "tokens", Histogram>;
  use?: TaskUse;
}

/** The leaderboard, and from the same snapshot how each tool's sizes are spread. */
export function observe(
  context: Context,
  query: Query,
): Promise<{ board: Leaderboard; tools: Map<string, Observed> }> {
  return withView(context, query, async (view) => {
    const board = await rankTools(view);
    const ranked = byToolKey(board.tools);
    const { tallyOf } = await readTotals(view, "tool");
    const tools = new Map<string, Observed>();
    for (const [position, name] of view.byTool().tools.entries()) {
      const tool = ranked.get(toolKey(name));
      if (!tool) continue;
      const tally = tallyOf(position);
      const sizes = {
        res_bytes: histogramOf(tally.resBytes),
        tokens: histogramOf(tally.families[0]?.tokens),
      };
      tools.set(toolKey(tool), { tool, sizes });
    }
    return { board, tools };
  });
}

function histogramOf(sketch: Sketch | undefined): Histogram {
  const histogram: Histogram = { sizes: [], calls: [] };
  sketch?.forEach((size, calls) => {
    histogram.sizes.push(size);
    histogram.calls.push(calls);
  });
  return histogram;
}
