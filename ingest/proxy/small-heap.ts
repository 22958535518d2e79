import { setFlagsFromString } from "node:v8";
import { collectGarbage } from "@/lib/garbage";

const COLLECT_EVERY_BYTES = 1_500_000;
/** By then the sender has measured what passed. */
const COLLECT_AFTER_MS = 60;

/**
 * A client runs one `wrap` for each of its servers, and left alone V8 lets garbage double the memory of each.
 * Returns the function to tell of the bytes that pass.
 */
export function keepHeapSmall(): (bytes: number) => void {
  setFlagsFromString("--semi-space-growth-factor=1 --optimize-for-size");
  let passedBytes = 0;
  let isScheduled = false;
  return (bytes) => {
    passedBytes += bytes;
    if (passedBytes < COLLECT_EVERY_BYTES || isScheduled) return;
    isScheduled = true;
    setTimeout(() => {
      [passedBytes, isScheduled] = [0, false];
      collectGarbage();
    }, COLLECT_AFTER_MS).unref();
  };
}
