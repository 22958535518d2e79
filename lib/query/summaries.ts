import { hash53 } from "@/lib/hash";
import { memoize, once } from "@/lib/memoize";
import { countCalls } from "@/lib/store/call-blocks";
import { cover } from "@/lib/store/days";
import { storeCache } from "@/lib/store/store-cache";
import { type Folding, summaryCollector } from "@/lib/store/summarise";
import { foldSummary, locateRecords, type Summary } from "@/lib/store/summary";
import { readSummary } from "@/lib/store/summary-blocks";
import { RES_BYTES_ONLY } from "@/lib/store/tally";
import type { View } from "./view";

type Likeness = "client and model" | "version";

const MIB = 1024 * 1024;

const bytesOf = ({ value }: { value: Summary[] }) =>
  value.reduce((sum, { records, index }) => sum + records.length + 5 * index.series.byteLength, 1000);

/** Stored summaries, cut down to what one kind of query reads. Blocks never change, and their ids are never used again. */
const folded = storeCache<Summary[]>({ maxSize: 32 * MIB, sizeCalculation: bytesOf });
/** A page asks several things of one window, and asks again as the log grows. */
const counted = storeCache<Summary[]>({ max: 8, maxSize: 8 * MIB, sizeCalculation: bytesOf });

/**
 * Records that together hold each selected call of the window once. A tool's series have been added into the
 * first of them that is alike: in client and model, or in version, in which case only `resBytes` is kept.
 */
export async function readRecords(view: View, by: Likeness) {
  const { store, tx, query, selected } = view;
  const { summaries: stored, raw } = cover(view.blocks, view, view);
  const selection = [
    by,
    view.selectsAll || hash53(selected.join()),
    view.state.seriesDeletions,
    by !== "version" && query.model && view.familyOf(selected[0] ?? 0),
  ];
  const familyOf = by === "version" ? () => RES_BYTES_ONLY : view.familyOf;
  const folding = once(() => foldingOf(view, by));
  const found: Summary[] = [];

  for (const block of stored) {
    const load = async () => [foldSummary(await readSummary(tx, block), folding().into, familyOf)];
    found.push(...(await folded(store, [block.id, selection], load)));
  }

  for (const kind of ["calls", "log"]) {
    const blocks = raw.filter((block) => block.kind === kind);
    const load = async () => {
      const collector = summaryCollector({ ...view, familyOf }, countCalls(blocks), folding());
      await view.scan([collector], { blocks });
      return collector.finish();
    };
    const key = [blocks.map(({ id }) => id), view.fromMs, view.toMs, view.rulesHash, selection];
    if (blocks.length > 0) found.push(...(await counted(store, key, load)));
  }
  return locateRecords(found, view.seriesCount);
}

function foldingOf(view: View, by: Likeness): Folding {
  let kinds = 0;
  const kindOf = memoize((_: unknown) => memoize((_: string) => memoize((_: string) => kinds++)));
  const into = new Int32Array(view.seriesCount).fill(-1);
  /** For each kind of series, the last tool that had one, and which that was. */
  const [lastTool, first]: [number[], number[]] = [[], []];
  let count = 0;
  for (const [tool, { series }] of view.byTool().tools.entries()) {
    for (const id of series) {
      const { client, model, version } = view.series[id]!;
      // A version can declare a limit of its own, and raw calls are judged as the series that they go into.
      const kind =
        by === "version" ? kindOf(by)(by)(version) : kindOf(view.rulesOf(id).limits)(client)(model);
      if (lastTool[kind] !== tool) {
        lastTool[kind] = tool;
        first[kind] = id;
        count++;
      }
      into[id] = first[kind]!;
    }
  }
  return { into, count, resBytesOnly: by === "version" };
}
