import { randomUUID } from "node:crypto";
import { messageOf } from "@/lib/errors";
import type { DroppedRecord } from "@/lib/event/event";
import { createBoundedQueue } from "./bounded-queue";
import type { Endpoint } from "./endpoint";
import { type Failure, postBatch } from "./post-batch";

/** About 10,000 calls. */
const QUEUE_CHARS = 4 * 2 ** 20;
const BATCH_CHARS = 256 * 2 ** 10;
const ATTEMPT_MS = 10_000;

export interface OutboxOptions {
  endpoint: Endpoint;
  source: string;
  /** Hears of each failed attempt. `isFinal` says that something was given up, since trying again would not help. */
  onProblem(problem: string, isFinal: boolean): void;
}

export interface Outbox {
  /** Takes the JSON of a measured record, or drops it if the queue is full. */
  add(record: string): void;
  countDrop(): void;
  /** Starts posting, unless that is under way. */
  deliver(): void;
  /** Resolves to true once all that it now holds is stored, and to false when that is not to be expected. */
  flush(): Promise<boolean>;
  /** All that is not yet known to be stored. */
  unsent(): string[];
}

/** Posts records in order, one batch at a time, without keeping the process alive. */
export function createOutbox({ endpoint, source, onProblem }: OutboxOptions): Outbox {
  const queue = createBoundedQueue<string>(QUEUE_CHARS);
  const sender = randomUUID();
  const counts = { added: 0, settled: 0, dropped: 0, reportedDrops: 0 };
  const flushes = new Set<{ added: number; dropped: number; resolve(stored: boolean): void }>();
  let isDelivering = false;
  let hurry: (() => void) | undefined;

  function dropReport(): string[] {
    const record: DroppedRecord = { type: "dropped", source, sender, total: counts.dropped };
    return counts.dropped > counts.reportedDrops ? [JSON.stringify(record)] : [];
  }

  function endFlushes(stored: boolean): void {
    for (const flush of flushes) {
      if (stored && (counts.settled < flush.added || counts.reportedDrops < flush.dropped)) continue;
      flushes.delete(flush);
      flush.resolve(stored);
    }
  }

  function pause(waitMs: number, { problem, kind }: Failure): Promise<void> {
    onProblem(problem, false);
    if (kind === "down") endFlushes(false);
    return new Promise((resolve) => {
      setTimeout(resolve, waitMs).unref();
      hurry = kind === "busy" ? undefined : resolve;
    });
  }

  async function postAll(): Promise<void> {
    isDelivering = true;
    let isRefused = false;
    while (!queue.isEmpty() || (counts.dropped > counts.reportedDrops && !isRefused)) {
      const batch = queue.peek(BATCH_CHARS);
      const { dropped } = counts;
      try {
        const options = {
          attempts: Number.POSITIVE_INFINITY,
          timeoutMs: ATTEMPT_MS,
          background: true,
          pause,
        };
        await postBatch(endpoint, [...batch, ...dropReport()], options);
        counts.reportedDrops = dropped;
        isRefused = false;
      } catch (error) {
        counts.dropped += batch.length;
        isRefused = true;
        onProblem(messageOf(error), true);
      }
      queue.remove(batch.length);
      counts.settled += batch.length;
      endFlushes(!isRefused);
    }
    isDelivering = false;
    endFlushes(true);
  }

  function deliver(): void {
    if (!isDelivering) void postAll();
  }

  return {
    add(record) {
      if (queue.add(record, record.length)) counts.added++;
      else counts.dropped++;
    },
    countDrop() {
      counts.dropped++;
    },
    deliver,
    flush: () =>
      new Promise((resolve) => {
        flushes.add({ added: counts.added, dropped: counts.dropped, resolve });
        hurry?.();
        deliver();
      }),
    unsent: () => [...queue.peek(Number.POSITIVE_INFINITY), ...dropReport()],
  };
}
