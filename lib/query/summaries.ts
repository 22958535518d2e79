import { hash53 } from "@/lib/hash";
import { batchCollector } from "@/lib/store/batches";
import { countCalls } from "@/lib/store/call-blocks";
import { cover } from "@/lib/store/days";
import { storeCache } from "@/lib/store/store-cache";
import { locateRecords } from "@/lib/store/summary";
import { readShards } from "@/lib/store/summary-blocks";
import { Tally } from "@/lib/store/tally";
import { addToFold, bytesOfFold, emptyFold, type Fold, foldedFamily, GROUP_SUMS } from "./fold";
import { type Grouping, groupSeries, type Unit } from "./grouping";
import type { View } from "./view";

const MIB = 1024 * 1024;
const sizeCalculation = ({ value }: { value: Fold }) => bytesOfFold(value);

/** Of stored summaries. Blocks never change, and their ids are never used again. */
const storedFolds = storeCache<Fold>({ maxSize: 24 * MIB, sizeCalculation });
/** Of raw calls. A page asks several things of one window, and asks again as the log grows. */
const rawFolds = storeCache<Fold>({ max: 8, maxSize: 6 * MIB, sizeCalculation });

/** The selected calls of the window: `GROUP_SUMS` numbers for each group, and the tally of each unit. */
export async function readTotals(view: View, unit: Unit) {
  const grouping = groupSeries(view, unit);
  const { groupOf, firsts, ends } = grouping;
  const folds = await readFolds(view, grouping);
  const { sums } = emptyFold(grouping);
  for (const fold of folds) {
    for (let from = 0; from < fold.sums.length; from++)
      sums[groupOf[fold.firsts[(from / GROUP_SUMS) | 0]!]! * GROUP_SUMS + (from % GROUP_SUMS)]! +=
        fold.sums[from]!;
  }
  const records = locateRecords(
    folds.flatMap(({ summaries }) => summaries),
    view.seriesCount,
  );
  const tally = new Tally();
  return {
    grouping,
    sums,
    /** Valid until the next call. */
    tallyOf(position: number): Tally {
      tally.clear();
      records.addTo(tally, firsts[ends[position - 1] ?? 0]!, foldedFamily(grouping));
      return tally;
    },
  };
}

/** Folds that together hold each selected call of the window once. */
async function readFolds(view: View, grouping: Grouping): Promise<Fold[]> {
  const { store, tx, query, selected } = view;
  const { summaries, raw } = cover(view.blocks, view, view);
  const selection = [
    view.selectsAll || hash53(selected.join()),
    view.state.seriesDeletions,
    view.rulesHash,
    grouping.resBytesOnly || (query.model && view.familyOf(selected[0] ?? 0)),
  ];
  const folds: Fold[] = [];

  for (const block of summaries) {
    const load = async () => {
      const fold = emptyFold(grouping);
      const records = locateRecords(
        await readShards(tx, [block]),
        grouping.count,
        (id) => grouping.groupOf[id]!,
      );
      addToFold(fold, records, grouping, view);
      return fold;
    };
    folds.push(await storedFolds(store, [block.firstMs, block.lastMs, selection], load, block.id));
  }

  for (const kind of ["calls", "log"]) {
    const blocks = raw.filter((block) => block.kind === kind);
    const load = async () => {
      const fold = emptyFold(grouping);
      const collector = batchCollector(grouping, countCalls(blocks), (records) =>
        addToFold(fold, records, grouping, view),
      );
      await view.scan([collector], { blocks });
      collector.finish();
      return fold;
    };
    const key = [kind, view.fromMs, view.toMs, selection];
    if (blocks.length > 0) folds.push(await rawFolds(store, key, load, blocks.map(({ id }) => id).join()));
  }
  return folds;
}
