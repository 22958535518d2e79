import { on } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type FileReader, type PlannedFile, readHere } from "@/ingest/pipeline/import-paths";
import type { Piece } from "@/ingest/pipeline/piece";
import { packagePath } from "./package-path";

/** Less than this is read before a thread has started and warmed up. */
const BYTES_PER_THREAD = 16 * 2 ** 20;
/** More would only wait for the one thread that stores, and each costs memory. */
const MAX_THREADS = 3;

/** Gives `work` as many readers as the files are worth, on threads of their own if they are large. */
export async function withReaders(
  files: PlannedFile[],
  work: (readers: FileReader[]) => Promise<void>,
): Promise<void> {
  const bytes = files.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0);
  const cores = availableParallelism();
  const threads =
    cores > 1 ? Math.min(Math.floor(bytes / BYTES_PER_THREAD), files.length, cores, MAX_THREADS) : 0;
  const workers = Array.from(
    { length: threads },
    () => new Worker(packagePath("dist/cli/read-files.worker.js")),
  );
  try {
    await work(threads > 0 ? workers.map(readerOn) : [readHere]);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

function readerOn(worker: Worker): FileReader {
  return async function* (job) {
    const messages = on(worker, "message");
    worker.postMessage(job);
    for await (const [message] of messages) {
      const piece = JSON.parse(message) as Piece;
      yield piece;
      worker.postMessage("taken");
      if (piece.outcome) return;
    }
  };
}
