import { replayCost } from "@/lib/cost/replay";
import { formatCount, formatDecimal, plural } from "@/lib/format";
import { DEFAULT_CALL_TOKENS } from "@/lib/simulate/request";
import type { Rule, Usage } from "../rule";
import { returnText, ts } from "../snippets";

const REPEATS = { mean: 5, p95: 10 };

export const repeatCalls: Rule<Usage> = {
  name: "repeat-calls",
  detect({ tool, use, query }) {
    // A whole recording or process may be many tasks.
    if (!use || use.assumed > tool.calls / 2) return null;
    const { mean, p95, max } = use.calls_per_task;
    if (mean < REPEATS.mean && p95 < REPEATS.p95) return null;
    const tokens = DEFAULT_CALL_TOKENS * (1 - 1 / mean);
    const resultTokens = tool.tokens ? tool.tokens.sum / tool.tokens.count : 0;
    return {
      title: "Let one call do the work of many",
      evidence: [
        use.tasks === 1
          ? `One task calls the tool ${formatCount(max)} times.`
          : `In ${plural(use.tasks, "task")} the tool is called ${formatDecimal(mean)} times on average, ${formatCount(p95)} times at p95 and up to ${formatCount(max)}.`,
        "The model may be fetching items one by one, paging to the end, polling, or making up for a result that was trimmed too far.",
      ],
      summary: `Accept a list, add a filter, or wait on the server's side. The saving is for one call a task, at ${DEFAULT_CALL_TOKENS} tokens a call besides its result.`,
      snippet: ts(
        `// ${JSON.stringify(tool.tool)} takes a list of what it took one of.`,
        "const results = await Promise.all(args.requests.slice(0, 25).map(handleOne));",
        returnText("JSON.stringify(results)"),
      ),
      lossy: false,
      saving: {
        res_bytes: null,
        tokens,
        share: tokens / (DEFAULT_CALL_TOKENS + resultTokens),
        cost: replayCost(tokens * tool.calls, tool.mix[0]?.price ?? null, query),
      },
      affected: 1 / mean,
    };
  },
};
