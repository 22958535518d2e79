import * as z from "zod";
import { deleteDefinitions } from "@/lib/definitions/documents";
import { nameField, timeField } from "@/lib/event/fields";
import { forgetImports } from "@/lib/imports/documents";
import { deleteSamples } from "@/lib/outline/documents";
import { type Calls, FLAG } from "@/lib/store/calls";
import { cover, DAY_MS, dayOf, isDaySummary } from "@/lib/store/days";
import { removeCalls } from "@/lib/store/remove-calls";
import { sealLog } from "@/lib/store/seal";
import { NO_FILTER } from "@/lib/store/select-rows";
import { deleteSeries } from "@/lib/store/series";
import { mergeShards } from "@/lib/store/shards";
import { readSnapshot, type Snapshot } from "@/lib/store/snapshot";
import { saveState } from "@/lib/store/state";
import type { Block, Context, WriteTx } from "@/lib/store/store";
import { calledSeries } from "@/lib/store/summarise";
import { locateRecords } from "@/lib/store/summary";
import { addSummaryBlock, readShards } from "@/lib/store/summary-blocks";
import { SUM, Tally } from "@/lib/store/tally";
import { forgetImportedKeys } from "@/lib/store/untimed-keys";
import { discardDocuments, flagged } from "./discard";

export const deletionSchema = z.union(
  [
    z.strictObject({ server: nameField }),
    z.strictObject({ importId: z.int().positive() }),
    z
      .strictObject({ from: timeField, to: timeField })
      .refine(({ from, to }) => from < to, "from must be before to"),
  ],
  "name what to delete: {server}, {importId}, or a period {from, to} in ISO 8601",
);

interface Deletion {
  server?: string;
  importId?: number;
  from?: number;
  to?: number;
}

/** Works a day at a time, so that events keep being stored. If it is interrupted, running it again finishes it. */
export async function deleteMatching({ store }: Context, deletion: Deletion): Promise<number> {
  const { server, importId, from: fromMs = 0, to: toMs = Number.MAX_SAFE_INTEGER } = deletion;
  const matches = (call: { server: string | undefined; ts: number; importId: number }) =>
    call.ts >= fromMs &&
    call.ts < toMs &&
    call.server === (server ?? call.server) &&
    call.importId === (importId ?? call.importId);
  const change = <T>(work: (tx: WriteTx, snapshot: Snapshot) => Promise<T>) =>
    store.write(async (tx) => {
      const snapshot = await readSnapshot(tx, store);
      const result = await work(tx, snapshot);
      await saveState(tx, snapshot.state);
      return result;
    });

  const days = await change(async (tx, snapshot) => {
    await sealLog(tx, snapshot);
    await forgetImports(tx, null);
    const blocks = await tx.blocks({ fromMs, toMs });
    const daily = blocks.filter((block) => block.kind === "calls" || isDaySummary(block));
    return new Set(daily.map(({ firstMs }) => dayOf(firstMs)));
  });
  let deleted = 0;
  for (const day of days) {
    await change(async (tx, snapshot) => {
      const blocks = await tx.blocks({ fromMs: day, toMs: day + DAY_MS });
      if (day < snapshot.prunedBeforeMs) {
        // A summary knows neither imports nor times within its day.
        if (importId === undefined && day >= fromMs && day + DAY_MS <= toMs)
          deleted += await trimSummary(tx, snapshot, blocks, server);
        return;
      }
      const matchesRow = ({ series, ts, importId }: Calls, row: number) =>
        matches({ server: snapshot.series[series[row]!]?.server, ts: ts[row]!, importId: importId[row]! });
      await removeCalls(tx, snapshot, blocks, matchesRow, async (calls) => {
        deleted += calls.length;
        await forgetImportedKeys(
          tx,
          flagged(calls, FLAG.untimedKey).map(({ key }) => key),
        );
        await discardDocuments(tx, calls, server === undefined);
      });
    });
  }
  await change(async (tx, snapshot) => {
    await deleteSamples(tx, matches);
    if (server !== undefined) await deleteDefinitions(tx, server);
    if (importId !== undefined) await forgetImports(tx, importId);
    await deleteUnusedSeries(tx, snapshot);
  });
  return deleted;
}

/** Takes one server, or everything, out of a day that has only its summary, and returns how many calls went. */
async function trimSummary(
  tx: WriteTx,
  { series }: Snapshot,
  blocks: Block[],
  server?: string,
): Promise<number> {
  const day = blocks.find(isDaySummary);
  if (!day) return 0;
  const rest = (await readShards(tx, [day])).map((shard) =>
    mergeShards([shard], (id) => server !== undefined && series[id]?.server !== server),
  );
  const tally = new Tally();
  locateRecords(rest, 1, () => 0).addTo(tally, 0, 0);
  const calls = tally.sums[SUM.calls]!;
  await tx.removeBlocks(blocks.filter(({ kind }) => kind === "summary").map(({ id }) => id));
  if (calls > 0) await addSummaryBlock(tx, rest, { ...day, calls });
  return day.calls - calls;
}

async function deleteUnusedSeries(tx: WriteTx, snapshot: Snapshot): Promise<void> {
  await sealLog(tx, snapshot);
  const { summaries, raw } = cover(await tx.blocks(), NO_FILTER, snapshot);
  const called = await calledSeries(tx, [...summaries, ...raw], snapshot.seriesCount);
  const unused = snapshot.series.flatMap((series, id) => (series && !called[id] ? [id] : []));
  await deleteSeries(tx, snapshot.state, snapshot.series, unused);
}
