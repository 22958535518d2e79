import { hash53 } from "@/lib/hash";
import { cover } from "@/lib/store/days";
import { storeCache } from "@/lib/store/store-cache";
import { foldSummary, locateRecords, type Summary, summaryCollector } from "@/lib/store/summary";
import { readSummary } from "@/lib/store/summary-blocks";
import { RES_BYTES_ONLY } from "@/lib/store/tally";
import { toolsOf, type View } from "./view";

const MIB = 1024 * 1024;

const bytesOf = ({ value }: { value: Summary[] }) =>
  value.reduce((sum, { records, index }) => sum + records.length + 4 * index.series.byteLength, 1000);

/** Stored summaries, cut down to what one kind of query reads. Blocks never change, and their ids are never used again. */
const folded = storeCache<Summary[]>({ maxSize: 40 * MIB, sizeCalculation: bytesOf });
/** A page asks several things of one window, and asks again as the log grows. */
const counted = storeCache<Summary[]>({ max: 6, maxSize: 12 * MIB, sizeCalculation: bytesOf });

/**
 * Records that together hold each selected call of the window once. A tool's series may have been added into the
 * first of them that is alike: in client and model, or in version, in which case only `resBytes` is kept.
 */
export async function readRecords(view: View, by: "client and model" | "version") {
  const { store, tx, query, selected } = view;
  const { summaries: stored, raw } = cover(view.blocks, view, view);
  const selection = [
    view.selectsAll || hash53(selected.join()),
    view.state.seriesDeletions,
    query.model && view.familyOf(selected[0] ?? 0),
  ];
  const found: Summary[] = [];

  let groups: number[][] | undefined;
  for (const block of stored) {
    const load = async () => {
      groups ??= groupSeries(view, by);
      const familyOf = by === "version" ? () => RES_BYTES_ONLY : view.familyOf;
      return [foldSummary(await readSummary(tx, block), groups, { ...view, familyOf })];
    };
    found.push(...(await folded(store, [block.id, by, selection], load)));
  }

  for (const kind of ["calls", "log"]) {
    const blocks = raw.filter((block) => block.kind === kind);
    const load = async () => {
      const collector = summaryCollector(view);
      await view.scan([collector], { blocks });
      return collector.summaries;
    };
    const key = [blocks.map(({ id }) => id), view.fromMs, view.toMs, view.rulesHash, selection];
    found.push(...(await counted(store, key, load)));
  }
  return locateRecords(found, view.seriesCount);
}

function groupSeries(view: View, by: "client and model" | "version"): number[][] {
  return toolsOf(view).tools.flatMap(({ series }) => {
    const groups = new Map<string, number[]>();
    for (const id of series) {
      const { client, model, version } = view.series[id]!;
      const key = by === "version" ? version : `${client.length} ${client}${model}`;
      groups.get(key)?.push(id) ?? groups.set(key, [id]);
    }
    return [...groups.values()];
  });
}
