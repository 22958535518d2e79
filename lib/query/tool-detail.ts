import { UNKNOWN } from "@/lib/store/calls";
import { JUDGED_COLUMNS, Verdict } from "@/lib/store/rules";
import type { Collector } from "@/lib/store/scan";
import type { Bin, Tool, ToolDetail } from "./answers";
import { Distribution } from "./distribution";
import { rankTools } from "./leaderboard";
import { listCalls } from "./list-calls";
import { taskUseCollector } from "./task-use";
import { Top } from "./top";
import { trendSteps } from "./trend";
import type { View } from "./view";

const LARGEST_CALLS = 10;
const BINS_PER_DOUBLING = 4;

/** For a view of one tool. */
export async function describeTool(view: View): Promise<ToolDetail | null> {
  const use = taskUseCollector(view);
  let detail: ReturnType<typeof detailCollector> | undefined;
  const { tools } = await rankTools(view, ([tool]) => {
    if (!tool) return [];
    detail = detailCollector(view, tool);
    return [detail, use];
  });
  const [tool] = tools;
  if (!tool || !detail) return null;
  const { largest, ...charts } = detail.finish();
  const noTasks = {
    server: tool.server,
    tool: tool.tool,
    tasks: 0,
    calls_per_task: { mean: 1, p95: 1, max: 1 },
    assumed: 0,
    sampled: false,
  };
  return { tool, ...charts, largest: await listCalls(view, largest), use: use.finish()[0] ?? noTasks };
}

function detailCollector(view: View, tool: Tool) {
  const { stepMs, starts } = trendSteps(
    Date.parse(tool.first_seen),
    Date.parse(tool.last_seen),
    view.query.timeZone,
  );
  const steps = starts.map((ts) => ({
    ts,
    calls: 0,
    resBytes: new Distribution(),
    tokens: new Distribution(),
  }));
  const bins = { resBytes: [] as number[], tokens: [] as number[] };
  const seriesCalls = new Float64Array(view.seriesCount);
  const seriesFirstMs = new Float64Array(view.seriesCount).fill(Number.POSITIVE_INFINITY);
  const largest = new Top<{ score: number; tieBreak: number; place: number }>(LARGEST_CALLS);
  const verdict = new Verdict();

  const collector: Collector = {
    columns: [...JUDGED_COLUMNS, "ts"],
    add(calls, placeOf) {
      for (let row = 0; row < calls.length; row++) {
        const series = calls.series[row]!;
        const ts = calls.ts[row]!;
        const bytes = calls.resBytes[row]!;
        // Days differ in length, so the guess can be one step off.
        let index = Math.min(Math.floor((ts - starts[0]!) / stepMs) + 1, starts.length - 1);
        while (starts[index]! > ts) index--;
        const step = steps[index]!;
        step.calls++;
        seriesCalls[series]!++;
        seriesFirstMs[series] = Math.min(seriesFirstMs[series]!, ts);
        if (bytes !== UNKNOWN) {
          step.resBytes.add(bytes);
          countInBin(bins.resBytes, bytes);
        }
        if (!verdict.judge(calls, row, view.rulesOf(series), view.familyOf(series))) continue;
        step.tokens.add(verdict.tokens);
        countInBin(bins.tokens, verdict.tokens);
        const score = tool.res_bytes ? bytes : verdict.tokens;
        if (largest.admits(score, -ts)) largest.add({ score, tieBreak: -ts, place: placeOf(row) });
      }
    },
  };

  function versions(): ToolDetail["versions"] {
    const byName = new Map<string, ToolDetail["versions"][number]>();
    const called = view.selected.filter((id) => seriesCalls[id]! > 0 && view.series[id]!.version !== "");
    for (const id of called.sort((a, b) => seriesFirstMs[a]! - seriesFirstMs[b]!)) {
      const { version } = view.series[id]!;
      const entry = byName.get(version) ?? {
        version,
        first_seen: new Date(seriesFirstMs[id]!).toISOString(),
        calls: 0,
      };
      entry.calls += seriesCalls[id]!;
      byName.set(version, entry);
    }
    return [...byName.values()];
  }

  const middle = (distribution: Distribution) => {
    const stats = distribution.stats();
    return stats && { p50: stats.p50, p95: stats.p95 };
  };

  return {
    ...collector,
    finish: () => ({
      histogram: { res_bytes: listBins(bins.resBytes), tokens: listBins(bins.tokens) },
      trend: {
        step_ms: stepMs,
        points: steps.map(({ ts, calls, resBytes, tokens }) => ({
          ts: new Date(ts).toISOString(),
          calls,
          res_bytes: middle(resBytes),
          tokens: middle(tokens),
        })),
      },
      versions: versions(),
      largest: largest.sorted().map(({ place }) => place),
    }),
  };
}

/** An empty result goes in the first bin, since the scale is logarithmic. */
function countInBin(counts: number[], value: number): void {
  const bin = Math.floor(Math.log2(value || 1) * BINS_PER_DOUBLING);
  while (counts.length <= bin) counts.push(0);
  counts[bin]!++;
}

function listBins(counts: number[]): Bin[] {
  const edge = (bin: number) => 2 ** (bin / BINS_PER_DOUBLING);
  return counts
    .map((calls, bin) => ({ from: edge(bin), to: edge(bin + 1), calls }))
    .slice(counts.findIndex((calls) => calls > 0));
}
