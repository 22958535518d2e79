import { parentPort } from "node:worker_threads";
import { readHere } from "@/ingest/pipeline/import-paths";
import type { Job } from "@/ingest/pipeline/piece";

/** What may be on its way before the importer has taken it: enough to read on while a batch is stored. */
const AHEAD_CHARS = 2_000_000;

const port = parentPort as NonNullable<typeof parentPort>;
let untakenChars = 0;
let onTaken = () => {};
let options: Job["options"] | undefined;
let reading = Promise.resolve();

/** A message is a job, or the length of a piece that has been taken. */
port.on("message", (message: Job | number) => {
  if (typeof message === "number") {
    untakenChars -= message;
    onTaken();
  } else reading = reading.then(() => read(message));
});

async function read(job: Job): Promise<void> {
  // Jobs that share one options object share their sample of outlines.
  options ??= job.options;
  for await (const piece of readHere({ ...job, options })) {
    // A large array of small objects crosses faster as JSON than as a structured clone.
    const text = JSON.stringify(piece);
    port.postMessage([text, piece.outcome !== undefined]);
    untakenChars += text.length;
    while (untakenChars > AHEAD_CHARS)
      await new Promise<void>((resolve) => {
        onTaken = resolve;
      });
  }
}
