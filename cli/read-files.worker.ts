import { parentPort } from "node:worker_threads";
import { readHere } from "@/ingest/pipeline/import-paths";
import type { Job } from "@/ingest/pipeline/piece";

/** Pieces that may be on their way before the importer has taken the first. */
const AHEAD = 32;

const port = parentPort as NonNullable<typeof parentPort>;
let untaken = 0;
let onTaken = () => {};
let options: Job["options"] | undefined;

port.on("message", async (message: Job | "taken") => {
  if (message === "taken") {
    untaken--;
    return onTaken();
  }
  // Jobs that share one options object share their sample of outlines.
  options ??= message.options;
  for await (const piece of readHere({ ...message, options })) {
    // A large array of small objects crosses faster as JSON than as a structured clone.
    port.postMessage(JSON.stringify(piece));
    if (++untaken >= AHEAD)
      await new Promise<void>((resolve) => {
        onTaken = resolve;
      });
  }
});
