import { parentPort } from "node:worker_threads";
import { readHere } from "@/ingest/pipeline/import-paths";
import { packPiece, weightOf } from "@/ingest/pipeline/pack-piece";
import type { Job } from "@/ingest/pipeline/piece";

/** What may be on its way before the importer has taken it: enough to read on while a batch is stored. */
const AHEAD_BYTES = 2_000_000;

const port = parentPort as NonNullable<typeof parentPort>;
let untakenBytes = 0;
let onTaken = () => {};
let options: Job["options"] | undefined;
let reading = Promise.resolve();

/** A message is a job, or the weight of a piece that has been taken. */
port.on("message", (message: Job | number) => {
  if (typeof message === "number") {
    untakenBytes -= message;
    onTaken();
  } else reading = reading.then(() => read(message));
});

async function read(job: Job): Promise<void> {
  // Jobs that share one options object share their sample of outlines.
  options ??= job.options;
  for await (const piece of readHere({ ...job, options })) {
    const packed = packPiece(piece);
    untakenBytes += weightOf(packed);
    port.postMessage(packed, [packed.cells.buffer]);
    while (untakenBytes > AHEAD_BYTES)
      await new Promise<void>((resolve) => {
        onTaken = resolve;
      });
  }
}
