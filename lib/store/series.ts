import { hash53 } from "@/lib/hash";
import { LIMITS } from "@/lib/limits";
import { memoize } from "@/lib/memoize";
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

/** Stored a page to a document, as the driver is slow to return many rows. A deleted series is null. */
type Row = [server: string, tool: string, client: string, version: string, model: string];
const pages = collection<(Row | null)[]>("series");
const PAGE_SERIES = 128;
const pageOf = (id: number) => Math.floor(id / PAGE_SERIES);
const keyOf = (page: number) => String(page).padStart(8, "0");

/** A process's copy of the series table. One that `idOf` has added to must not outlive a failed transaction. */
export class SeriesTable {
  /** By id. A deleted series leaves a hole. */
  list: (Series | undefined)[] = [];
  private deletions = 0;
  /** Ids by a hash of the names. Series whose hashes collide take the next free numbers. */
  private byHash = new Map<number, number>();
  /** How much of the list is in `byHash`, which only a writer needs. */
  private hashed = 0;
  /** Many series repeat each name, and keep one copy of it. */
  private shared = memoize((name: string) => name);

  async refresh(tx: ReadTx, state: State): Promise<void> {
    const stale = state.seriesDeletions !== this.deletions;
    if (!stale && state.seriesCount <= this.list.length) return;
    const added = await pages.range(tx, { from: keyOf(stale ? 0 : pageOf(this.list.length)) });
    if (stale) Object.assign(this, new SeriesTable(), { deletions: state.seriesDeletions });
    for (const [key, page] of added)
      for (const [at, row] of page.entries())
        if (Number(key) * PAGE_SERIES + at === this.list.length) this.append(row);
  }

  /** The id of a series, which is added if it is new; undefined if there is no room for another. */
  idOf(series: Series, pastLimit = false): number | undefined {
    for (; this.hashed < this.list.length; this.hashed++) {
      const each = this.list[this.hashed];
      if (each) this.byHash.set(this.slotOf(each), this.hashed);
    }
    const known = this.byHash.get(this.slotOf(series));
    if (known !== undefined) return known;
    if (this.byHash.size >= LIMITS.series && !pastLimit) return undefined;
    this.append(rowOf(series));
    return this.list.length - 1;
  }

  /** Stores what `idOf` has added. */
  async save(tx: WriteTx, state: State): Promise<void> {
    const changed = new Set(
      this.list.slice(state.seriesCount).map((_, at) => pageOf(state.seriesCount + at)),
    );
    state.seriesCount = this.list.length;
    await savePages(tx, this.list, changed);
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

  private append(row: Row | null): void {
    if (!row) return void this.list.push(undefined);
    const [server, tool, client, version, model] = row.map(this.shared) as Row;
    this.list.push({ server, tool, client, version, model });
  }
}

/** `list` is the whole table. */
export async function deleteSeries(tx: WriteTx, state: State, list: SeriesTable["list"], ids: number[]) {
  if (ids.length === 0) return;
  state.seriesDeletions++;
  const deleted = new Set(ids);
  const left = list.map((series, id) => (deleted.has(id) ? undefined : series));
  await savePages(tx, left, new Set(ids.map(pageOf)));
}

function savePages(tx: WriteTx, list: SeriesTable["list"], changed: Set<number>): Promise<void> {
  const rowsOf = (page: number) =>
    list.slice(page * PAGE_SERIES, (page + 1) * PAGE_SERIES).map((series) => (series ? rowOf(series) : null));
  return pages.putMany(
    tx,
    Array.from(changed, (page) => [keyOf(page), rowsOf(page)]),
  );
}

function rowOf({ server, tool, client, version, model }: Series): Row {
  return [server, tool, client, version, model];
}
