import { availableParallelism } from "node:os";
import { PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type FileReader, type PlannedFile, readHere } from "@/ingest/pipeline/import-paths";
import { type PackedPiece, unpackPiece, weightOf } from "@/ingest/pipeline/pack-piece";
import { packagePath } from "./package-path";

/** Less than this is read before a thread has started and warmed up. */
const BYTES_PER_THREAD = 16 * 2 ** 20;
/** More would only wait for the one thread that stores, and each costs memory. */
const MAX_THREADS = 3;
/** Files that wait at each thread, so that it reads on while the importer is busy storing. */
const QUEUED_FILES = 12;
/** By default a thread keeps far more garbage than a reader has live data. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1024 };

/** Gives `work` as many readers as the files are worth, on threads of their own if they are large. */
export async function withReaders(
  files: PlannedFile[],
  work: (readers: FileReader[]) => Promise<void>,
): Promise<void> {
  const bytes = files.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0);
  // This thread needs a core too. Each further one compiles the readers and samples outlines all over again.
  const spareCores = availableParallelism() - 1;
  const threads = Math.min(Math.floor(bytes / BYTES_PER_THREAD), files.length, spareCores, MAX_THREADS);
  const workers = Array.from(
    { length: threads },
    () => new Worker(packagePath("dist/cli/read-files.worker.js"), { resourceLimits: HEAP }),
  );
  try {
    const readers = workers.map(readerOn);
    const queued = Array.from({ length: QUEUED_FILES - 1 }, () => readers).flat();
    // One thread does not read enough to keep this one busy with storing.
    await work([...readers, ...(threads < 2 ? [readInTurns] : []), ...queued]);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

/** Reads on this thread, and lets it take the others' pieces in between. */
const readInTurns: FileReader = async function* (job) {
  for await (const piece of readHere(job)) {
    yield piece;
    await nextTurn();
  }
};

/** A thread answers its jobs in order. */
function readerOn(worker: Worker): FileReader {
  const answers: PassThrough[] = [];
  worker.on("message", (packed: PackedPiece) => {
    if (packed.isLast) answers.shift()?.end(packed);
    else answers[0]?.write(packed);
  });
  worker.on("error", (error) => {
    for (const answer of answers) answer.destroy(error);
  });
  return async function* (job) {
    const answer = new PassThrough({ objectMode: true });
    answers.push(answer);
    worker.postMessage(job);
    for await (const packed of answer) {
      yield unpackPiece(packed);
      worker.postMessage(weightOf(packed));
    }
  };
}
