import { UNKNOWN } from "@/lib/store/calls";
import { cover, DAY_MS, dayOf } from "@/lib/store/days";
import { readIndexes } from "@/lib/store/summary-blocks";
import type { Sparkline } from "./answers";
import type { View } from "./view";

const MAX_STEPS = 30;
/** From this length on, steps are whole UTC days and come from the summaries. */
const BY_DAY_FROM_MS = 6 * DAY_MS;

export async function drawSparklines(view: View): Promise<Sparkline[]> {
  const bounds = boundsOf(view);
  if (!bounds) return [];
  const byDay = bounds.lastMs - bounds.firstMs >= BY_DAY_FROM_MS;
  const startMs = byDay ? dayOf(bounds.firstMs) : bounds.firstMs;
  const unitMs = byDay ? DAY_MS : 1;
  const stepMs = Math.ceil((bounds.lastMs + 1 - startMs) / MAX_STEPS / unitMs) * unitMs;
  const steps = Math.ceil((bounds.lastMs + 1 - startMs) / stepMs);

  const { tools, toolOf } = view.byTool();
  const sums = new Float64Array(tools.length * steps);
  const counts = new Float64Array(sums.length);
  const add = (series: number, ts: number, count: number, bytes: number) => {
    const cell = toolOf[series]! * steps + Math.floor((ts - startMs) / stepMs);
    counts[cell]! += count;
    sums[cell]! += bytes;
  };

  const { summaries, raw } = cover(view.blocks, view, view, byDay ? DAY_MS : 0);
  const selected = new Set(view.selected);
  for (const block of summaries) {
    for (const { series, sized, resBytes } of await readIndexes(view.tx, [block], view.seriesCount)) {
      for (let row = 0; row < series.length; row++)
        if (selected.has(series[row]!)) add(series[row]!, block.firstMs, sized[row]!, resBytes[row]!);
    }
  }
  await view.scan(
    [
      {
        columns: ["ts", "series", "resBytes"],
        add({ length, ts, series, resBytes }) {
          for (let row = 0; row < length; row++)
            if (resBytes[row] !== UNKNOWN) add(series[row]!, ts[row]!, 1, resBytes[row]!);
        },
      },
    ],
    { blocks: raw },
  );

  return tools
    .map(({ server, tool }, position) => {
      const meanAt = (cell: number) => (counts[cell] ? Math.round(sums[cell]! / counts[cell]) : null);
      return {
        server,
        tool,
        points: Array.from({ length: steps }, (_, step) => meanAt(position * steps + step)),
      };
    })
    .filter(({ points }) => points.some((point) => point !== null));
}

/** The part of the window in which anything is stored. */
function boundsOf({ blocks, fromMs, toMs, prunedBeforeMs }: View) {
  const held = blocks.filter(
    (block) =>
      block.kind !== "summary" || (block.lastMs < prunedBeforeMs && block.lastMs - block.firstMs < DAY_MS),
  );
  if (held.length === 0 || fromMs === toMs) return null;
  return {
    firstMs: Math.max(
      fromMs,
      held.reduce((first, block) => Math.min(first, block.firstMs), toMs),
    ),
    lastMs: Math.min(
      toMs - 1,
      held.reduce((last, block) => Math.max(last, block.lastMs), fromMs),
    ),
  };
}
