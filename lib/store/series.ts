import { LIMITS } from "@/lib/limits";
import { collection } from "./collection";
import type { State } from "./state";
import type { ReadTx, WriteTx } from "./store";

/** The names that calls share. A call stores only the id of its series. Empty means not given. */
export interface Series {
  server: string;
  tool: string;
  client: string;
  version: string;
  /** The call's own, or else its client's usual one at the time. */
  model: string;
}

const documents = collection<Series>("series");
const keyOf = (id: number) => String(id).padStart(10, "0");

/** A process's copy of the series table. One that `idOf` has added to must not outlive a failed transaction. */
export class SeriesTable {
  /** By id. A deleted series leaves a hole. */
  list: (Series | undefined)[] = [];
  private deletions = 0;
  private live = 0;
  /** By tool name, which tells series apart best. Comparing the rest is quicker than joining it into a key. */
  private byTool = new Map<string, Map<string, number[]>>();

  async refresh(tx: ReadTx, state: State): Promise<void> {
    const stale = state.seriesDeletions !== this.deletions;
    if (!stale && state.seriesCount <= this.list.length) return;
    const added = await documents.range(tx, { from: keyOf(stale ? 0 : this.list.length) });
    if (stale) Object.assign(this, new SeriesTable(), { deletions: state.seriesDeletions });
    for (const [key, series] of added) if (!this.list[Number(key)]) this.remember(Number(key), series);
    this.list.length = Math.max(this.list.length, state.seriesCount);
  }

  /** The id of a series, which is added if it is new; undefined if there is no room for another. */
  idOf(series: Series, pastLimit = false): number | undefined {
    for (const id of this.candidates(series) ?? []) {
      const known = this.list[id]!;
      if (known.server === series.server && known.client === series.client && known.model === series.model)
        return id;
    }
    if (this.live >= LIMITS.series && !pastLimit) return undefined;
    this.remember(this.list.length, series);
    return this.list.length - 1;
  }

  /** Stores what `idOf` has added. */
  async save(tx: WriteTx, state: State): Promise<void> {
    const first = state.seriesCount;
    state.seriesCount = this.list.length;
    await documents.putMany(
      tx,
      this.list.slice(first).map((series, index) => [keyOf(first + index), series!]),
    );
  }

  private candidates({ tool, version }: Series): number[] | undefined {
    return this.byTool.get(tool)?.get(version);
  }

  private remember(id: number, series: Series): void {
    this.list[id] = series;
    this.live++;
    const versions = this.byTool.get(series.tool) ?? new Map<string, number[]>();
    const ids = versions.get(series.version) ?? [];
    ids.push(id);
    this.byTool.set(series.tool, versions.set(series.version, ids));
  }
}

export async function deleteSeries(tx: WriteTx, state: State, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  state.seriesDeletions++;
  await documents.delete(tx, ids.map(keyOf));
}
