import { setImmediate as nextTurn } from "node:timers/promises";
import { isUserError } from "@/lib/errors";
import { isCallEvent } from "@/lib/event/event";
import type { Batch, Receipt, Sink } from "@/lib/event/sink";
import { createMeasurer } from "@/lib/outline/measurer";
import { commit } from "./commit";
import { SeriesTable } from "./series";
import type { Context } from "./store";
import { createKeyFinder } from "./stored-keys";

/** Batches join a commit until it holds this many records. */
const COMMIT_RECORDS = 20_000;

interface Waiting {
  batch: Batch;
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

/** The way into a store. Batches that arrive while one commit runs share the next, and so share its disk flush. */
export function createSink({ store, now }: Context): Sink {
  const measure = createMeasurer();
  const queue: Waiting[] = [];
  const memory = { table: new SeriesTable(), findKeys: createKeyFinder() };
  let draining = false;

  async function commitGroup(group: Waiting[]): Promise<void> {
    try {
      const receipts = await store.write((tx) =>
        commit(
          tx,
          memory,
          group.map(({ batch }) => batch),
          now(),
        ),
      );
      for (const [index, { resolve }] of group.entries()) resolve(receipts[index]!);
    } catch (error) {
      memory.table = new SeriesTable();
      const databaseFault = isUserError(error) && error.status === 503;
      // Any other failure may lie in one batch, which must not take the others with it.
      if (databaseFault || group.length === 1) for (const { reject } of group) reject(error);
      else for (const waiting of group) await commitGroup([waiting]);
    }
  }

  async function drain(): Promise<void> {
    draining = true;
    while (queue.length > 0) {
      await nextTurn();
      let count = 0;
      for (let records = 0; count < queue.length && records < COMMIT_RECORDS; count++)
        records += queue[count]!.batch.records.length;
      await commitGroup(queue.splice(0, count));
    }
    draining = false;
  }

  return (batch) =>
    new Promise((resolve, reject) => {
      const records = batch.records.map((record) => (isCallEvent(record) ? measure(record) : record));
      queue.push({ batch: { ...batch, records }, resolve, reject });
      if (!draining) void drain();
    });
}
