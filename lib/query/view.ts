import { type Price, priceOf } from "@/lib/cost/prices";
import { BUILT_IN_SERVER } from "@/lib/event/event";
import { clientProfile, knownClient } from "@/lib/measure/clients";
import { memoize, once } from "@/lib/memoize";
import { DAY_MS, dayOf, type Period } from "@/lib/store/days";
import { familyIndex } from "@/lib/store/rules";
import { type Collector, scan } from "@/lib/store/scan";
import type { ScanFilter } from "@/lib/store/select-rows";
import type { Series } from "@/lib/store/series";
import { readSnapshot, type Snapshot } from "@/lib/store/snapshot";
import type { Block, Context, ReadTx, Store } from "@/lib/store/store";
import type { Query } from "./query";

/** A query on one snapshot of the database: the calls that it selects, and how it judges and prices them. */
export interface View extends Snapshot, Period {
  store: Store;
  tx: ReadTx;
  query: Query;
  /** Those that overlap the window. */
  blocks: Block[];
  /** The ids of the selected series. */
  selected: number[];
  selectsAll: boolean;
  /** The window was widened to whole days, because it ends where only summaries are left. */
  rounded: boolean;
  byTool(): ReturnType<typeof groupByTool>;
  /** The index in `FAMILIES` in which a series' tokens are wanted. */
  familyOf(series: number): number;
  modelOf(series: number): string;
  priceOf(series: number): Price | null;
  /** Runs collectors over the selected calls: all that are still stored raw, unless `blocks` says which. */
  scan(collectors: Collector[], options?: { blocks?: Block[]; only?: ScanFilter["only"] }): Promise<void>;
}

/** The name under which a call's client is listed and filtered. */
export function clientName(client: string): string {
  return client === "" ? clientProfile(null).id : (knownClient(client)?.id ?? client);
}

export function withView<T>(
  { store, now }: Context,
  query: Query,
  work: (view: View) => Promise<T>,
): Promise<T> {
  return store.read(async (tx) => {
    const snapshot = await readSnapshot(tx, store);
    const period = periodOf(query, snapshot.prunedBeforeMs);
    const blocks = await tx.blocks(period);
    const matches = matcherOf(query, snapshot);
    const selected: number[] = [];
    const mask = new Uint8Array(snapshot.seriesCount);
    let all = true;
    snapshot.series.forEach((series, id) => {
      if (series && matches(series)) {
        selected.push(id);
        mask[id] = 1;
      } else all = false;
    });
    const chosenFamily = query.model === null ? null : familyIndex(query.model);
    const price = memoize((model: string) => priceOf(model, snapshot.settings.prices, now()));

    const view: View = {
      ...snapshot,
      ...period,
      store,
      tx,
      query,
      blocks,
      selected,
      selectsAll: all,
      familyOf: (id) => chosenFamily ?? snapshot.rulesOf(id).family,
      byTool: once(() => groupByTool(view)),
      modelOf: (id) => query.model ?? snapshot.series[id]!.model,
      priceOf: (id) => price(view.modelOf(id)),
      scan: (collectors, { blocks: some = blocks, only } = {}) =>
        scan(
          tx,
          selected.length > 0 ? some.filter(({ kind }) => kind !== "summary") : [],
          { ...period, series: all ? null : mask, only },
          collectors,
        ),
    };
    return work(view);
  });
}

function periodOf({ fromMs, toMs }: Query, prunedBeforeMs: number): Period & { rounded: boolean } {
  const from = Math.max(0, fromMs ?? 0);
  const to = toMs ?? Number.MAX_SAFE_INTEGER;
  const period = {
    fromMs: from < prunedBeforeMs ? dayOf(from) : from,
    toMs: to < prunedBeforeMs ? dayOf(to + DAY_MS - 1) : to,
  };
  return { ...period, rounded: period.fromMs !== from || period.toMs !== to };
}

function matcherOf(query: Query, { settings }: Snapshot): (series: Series) => boolean {
  const client = query.client === null ? null : clientName(query.client);
  const nameOf = memoize(clientName);
  const teams = new Map(Object.entries(settings.teams));
  return (series) =>
    (query.server === null || series.server === query.server) &&
    (query.tool === null || series.tool === query.tool) &&
    (query.version === null || series.version === query.version) &&
    (client === null || nameOf(series.client) === client) &&
    (query.team === null || teams.get(series.server) === query.team) &&
    (query.builtIn || series.server !== BUILT_IN_SERVER);
}

export interface ToolSeries {
  server: string;
  tool: string;
  series: number[];
}

/** The selected series by tool, and for each series id the position of its tool in that list. */
function groupByTool({ selected, series, seriesCount }: View): { tools: ToolSeries[]; toolOf: Int32Array } {
  const tools: ToolSeries[] = [];
  const toolOf = new Int32Array(seriesCount);
  const position = memoize((server: string) =>
    memoize((tool: string) => tools.push({ server, tool, series: [] }) - 1),
  );
  for (const id of selected) {
    const { server, tool } = series[id]!;
    toolOf[id] = position(server)(tool);
    tools[toolOf[id]]!.series.push(id);
  }
  return { tools, toolOf };
}
