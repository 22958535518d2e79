import { hash53 } from "@/lib/hash";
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
  /** Ids by a hash of the names. Series whose hashes collide take the next free numbers. */
  private byHash = new Map<number, number>();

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
    const known = this.byHash.get(this.slotOf(series));
    if (known !== undefined) return known;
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

  private slotOf({ server, tool, client, version, model }: Series): number {
    // Small integers are the quickest keys for a map.
    for (let slot = hash53(server, tool, client, version, model) & 0x3fff_ffff; ; slot++) {
      const id = this.byHash.get(slot);
      if (id === undefined) return slot;
      const known = this.list[id]!;
      const sameTool = known.server === server && known.tool === tool && known.version === version;
      if (sameTool && known.client === client && known.model === model) return slot;
    }
  }

  private remember(id: number, series: Series): void {
    this.byHash.set(this.slotOf(series), id);
    this.list[id] = series;
    this.live++;
  }
}

export async function deleteSeries(tx: WriteTx, state: State, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  state.seriesDeletions++;
  await documents.delete(tx, ids.map(keyOf));
}
