import { memoize } from "@/lib/memoize";
import type { Groups } from "@/lib/store/batches";
import type { View } from "./view";

/** What a query wants a record for. For a version, only the size classes of `resBytes` are kept. */
export type Unit = "tool" | "version";

/** The selected series, in groups that a query need not tell apart. A tool's groups follow one another. */
export interface Grouping extends Groups {
  /** -1 for a series that is not selected. */
  groupOf: Int32Array;
  /** Each group's first series, which stands for it. Unlike a group's number, it does not change as series are added. */
  firsts: Int32Array;
  /** For each unit, the number of the group after its last. */
  ends: number[];
}

/** A tool's series are alike if they are judged and priced the same. A version is one group. */
export function groupSeries(view: View, unit: Unit): Grouping {
  // For each kind of series, the last tool that had one, and its group there.
  const kindOf = memoize((_: unknown) => ({ tool: -1, group: 0 }));
  const groupOf = new Int32Array(view.seriesCount).fill(-1);
  const firsts: number[] = [];
  const ends: number[] = [];
  for (const [tool, { series }] of view.byTool().tools.entries()) {
    for (const id of series) {
      const kind = kindOf(unit === "tool" ? view.rulesOf(id) : view.series[id]!.version);
      if (kind.tool !== tool) {
        kind.tool = tool;
        kind.group = firsts.push(id) - 1;
        if (unit === "version") ends.push(firsts.length);
      }
      groupOf[id] = kind.group;
    }
    if (unit === "tool") ends.push(firsts.length);
  }
  return {
    count: firsts.length,
    groupOf,
    firsts: new Int32Array(firsts),
    ends,
    rulesOf: (group) => view.rulesOf(firsts[group]!),
    resBytesOnly: unit === "version",
  };
}
