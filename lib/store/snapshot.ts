import { readSettings, type Settings } from "@/lib/settings/settings";
import { readRules, type SeriesRules } from "./rules";
import { type Series, SeriesTable } from "./series";
import { readState, type State } from "./state";
import type { ReadTx, Store } from "./store";
import type { Counter } from "./summarise";

/** What gives meaning to the stored numbers, as of one transaction. */
export interface Snapshot extends Counter {
  state: State;
  settings: Settings;
  series: (Series | undefined)[];
}

const tables = new WeakMap<Store, SeriesTable>();

export async function readSnapshot(tx: ReadTx, store: Store): Promise<Snapshot> {
  const table = tables.get(store) ?? new SeriesTable();
  tables.set(store, table);
  const state = await readState(tx);
  await table.refresh(tx, state);
  const series = table.list.slice(0, state.seriesCount);
  return snapshotOf(tx, state, await readSettings(tx), series);
}

export async function snapshotOf(
  tx: ReadTx,
  state: State,
  settings: Settings,
  series: Snapshot["series"],
): Promise<Snapshot> {
  const rules = await readRules(tx, settings);
  const known = new Array<SeriesRules | undefined>(series.length).fill(undefined);
  return {
    state,
    settings,
    series,
    seriesCount: series.length,
    rulesHash: rules.hash,
    prunedBeforeMs: state.prunedBeforeMs,
    rulesOf: (id) => (known[id] ??= rules.of(series[id]!)),
  };
}
