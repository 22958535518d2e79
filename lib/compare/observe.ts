import type { Bin, Leaderboard, TaskUse, Tool } from "@/lib/query/answers";
import { leaderboard, toolDetail } from "@/lib/query/operations";
import type { Query } from "@/lib/query/query";
import { toolKey } from "@/lib/report/report";
import type { Context } from "@/lib/store/store";

/** What one side knows of a tool. */
export interface Observed {
  tool: Tool;
  bins: Record<"res_bytes" | "tokens", Bin[]>;
  use?: TaskUse;
}

export async function observe(
  context: Context,
  query: Query,
): Promise<{ board: Leaderboard; tools: Map<string, Observed> }> {
  const board = await leaderboard(context, query);
  const tools = new Map<string, Observed>();
  for (const tool of board.tools) {
    const detail = await toolDetail(context, { ...query, server: tool.server, tool: tool.tool });
    if (detail) tools.set(toolKey(tool), { tool, bins: detail.histogram });
  }
  return { board, tools };
}
