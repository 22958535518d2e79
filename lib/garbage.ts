import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { once } from "./memoize";

/**
 * V8 lets 32 MB of new dead buffers pile up in each thread, and 64 MB of older ones, and the C library keeps each
 * thread's peak for good. So the new ones are collected sooner, and those that would grow old are used again.
 */
const SHORT_LIVED_BYTES = 4 * 1024 * 1024;

const collector = once((): ((options?: { type: "minor" }) => void) => {
  setFlagsFromString("--expose-gc");
  return runInNewContext("gc");
});

/** Slow: it also throws away compiled code. */
export function collectGarbage(): void {
  collector()();
}

let shortLivedBytes = 0;

/** Notes buffers that will not be needed for long. True if that led to a collection, which takes under a millisecond. */
export function noteShortLived(bytes: number): boolean {
  shortLivedBytes += bytes;
  if (shortLivedBytes < SHORT_LIVED_BYTES) return false;
  shortLivedBytes = 0;
  collector()({ type: "minor" });
  return true;
}

/** Keeps one thing for the next job. Jobs that overlap each get their own. */
export function reusable<Thing>(create: () => Thing) {
  let kept: Thing | undefined;
  return {
    take(): Thing {
      const thing = kept ?? create();
      kept = undefined;
      return thing;
    },
    giveBack(thing: Thing): void {
      kept = thing;
    },
  };
}
