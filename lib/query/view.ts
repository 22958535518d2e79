import { LRUCache } from "lru-cache";
import { type Price, priceOf } from "@/lib/cost/prices";
import { BUILT_IN_SERVER } from "@/lib/event/event";
import { hash53 } from "@/lib/hash";
import { clientProfile, knownClient } from "@/lib/measure/clients";
import { memoize } from "@/lib/memoize";
import { cover, DAY_MS, dayOf, type Period } from "@/lib/store/days";
import { familyIndex } from "@/lib/store/rules";
import { type Collector, type ScanFilter, scan } from "@/lib/store/scan";
import type { Series } from "@/lib/store/series";
import { readSnapshot, type Snapshot } from "@/lib/store/snapshot";
import type { Block, Context, ReadTx, Store } from "@/lib/store/store";
import { type Summary, summaryCollector } from "@/lib/store/summary";
import { readSummary } from "@/lib/store/summary-blocks";
import type { Query } from "./query";

/** A query on one snapshot of the database: the calls that it selects, and how it judges and prices them. */
export interface View extends Snapshot, Period {
  tx: ReadTx;
  query: Query;
  /** Those that overlap the window. */
  blocks: Block[];
  /** The ids of the selected series. */
  selected: number[];
  /** The window was widened to whole days, because it ends where only summaries are left. */
  rounded: boolean;
  modelOf(series: number): string;
  priceOf(series: number): Price | null;
  /** Runs collectors over the selected calls: all that are still stored raw, unless `blocks` says which. */
  scan(collectors: Collector[], options?: { blocks?: Block[]; only?: ScanFilter["only"] }): Promise<void>;
  /** Summaries that together hold each call of the window once. They may hold other series too. */
  summaries(): Promise<Summary[]>;
}

const CACHE_BYTES = 96 * 1024 * 1024;
/** Blocks never change and their ids are never used again, so this is right on any replica. */
const caches = new WeakMap<Store, LRUCache<string, Summary[]>>();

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
      tx,
      query,
      blocks,
      selected,
      familyOf: (id) => chosenFamily ?? snapshot.rulesOf(id).family,
      modelOf: (id) => query.model ?? snapshot.series[id]!.model,
      priceOf: (id) => price(view.modelOf(id)),
      scan: (collectors, { blocks: some = blocks, only } = {}) =>
        scan(
          tx,
          selected.length > 0 ? some.filter(({ kind }) => kind !== "summary") : [],
          { ...period, series: all ? null : mask, only },
          collectors,
        ),
      async summaries() {
        const { summaries: stored, raw } = cover(blocks, period, snapshot);
        const found: Summary[] = [];
        for (const block of stored)
          found.push(...(await cached(store, `${block.id}`, async () => [await readSummary(tx, block)])));
        // A page asks several things of one window, and asks again as the log grows.
        for (const kind of ["calls", "log"]) {
          const some = raw.filter((block) => block.kind === kind);
          const key = JSON.stringify([
            some.map(({ id }) => id),
            period,
            all || hash53(selected.join()),
            chosenFamily,
            snapshot.rulesHash,
          ]);
          found.push(...(await cached(store, key, () => summariseRaw(view, some))));
        }
        return found;
      },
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

async function summariseRaw(view: View, blocks: Block[]): Promise<Summary[]> {
  const collector = summaryCollector(view);
  await view.scan([collector], { blocks });
  return collector.summaries;
}

async function cached(store: Store, key: string, load: () => Promise<Summary[]>): Promise<Summary[]> {
  const sizeCalculation = (summaries: Summary[]) =>
    summaries.reduce(
      (sum, { records, index }) => sum + records.length + 4 * index.series.byteLength,
      key.length + 1000,
    );
  const cache =
    caches.get(store) ?? new LRUCache<string, Summary[]>({ maxSize: CACHE_BYTES, sizeCalculation });
  caches.set(store, cache);
  const summaries = cache.get(key) ?? (await load());
  cache.set(key, summaries);
  return summaries;
}

export interface ToolSeries {
  server: string;
  tool: string;
  series: number[];
}

/** The selected series by tool, and for each series id the position of its tool in that list. */
export function toolsOf(view: View): { tools: ToolSeries[]; toolOf: Int32Array } {
  const tools: ToolSeries[] = [];
  const toolOf = new Int32Array(view.seriesCount);
  const position = memoize((server: string) =>
    memoize((tool: string) => tools.push({ server, tool, series: [] }) - 1),
  );
  for (const id of view.selected) {
    const { server, tool } = view.series[id]!;
    toolOf[id] = position(server)(tool);
    tools[toolOf[id]]!.series.push(id);
  }
  return { tools, toolOf };
}
