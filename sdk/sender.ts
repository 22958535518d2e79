import { randomBytes } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { DefinitionsRecord } from "@/lib/definitions/record";
import { type CallEvent, isCallEvent, SIZE_RANK } from "@/lib/event/event";
import { hash53 } from "@/lib/hash";
import { isTooDeep } from "@/lib/json";
import { createMeasurer } from "@/lib/outline/measurer";
import { createBoundedQueue } from "./bounded-queue";
import { createOutbox, type OutboxOptions } from "./outbox";
import type { Paired } from "./pairing";

/** Clients give a stdio server two seconds to leave before they signal it. */
export const EXIT_FLUSH_MS = 1500;

const UNMEASURED_BYTES = 128 * 2 ** 20;
/** Calls gather for this long, which keeps measuring and posting out of the way of most of them. */
const GATHER_MS = 50;
/** The host gets a turn after this much measuring. */
const SLICE_MS = 1;
/** A stateless server is asked for the same tool list all day. */
const RESEND_DEFINITIONS_MS = 60_000;
const SAMPLED_ITEMS = 8;

export interface Sender {
  /** Returns at once. The record's values must not change afterwards; only their sizes are sent. */
  send(record: Paired): void;
  /** Counts a call that could not be captured. */
  countDrop(): void;
  /** Whether all that was sent so far got stored in time. Never rejects; what is left stays queued. */
  flush(timeoutMs: number): Promise<boolean>;
  /** The JSON of all that is not yet known to be stored, for a process that is about to end. */
  unsent(): string[];
}

/** Measures records in the background and hands them to an outbox. */
export function createSender(options: OutboxOptions): Sender {
  const outbox = createOutbox(options);
  const unmeasured = createBoundedQueue<Paired>(UNMEASURED_BYTES);
  const measure = createMeasurer();
  const idPrefix = randomBytes(9).toString("base64url");
  const sentDefinitions = new Map<string, number>();
  const counts = { queued: 0, measured: 0 };
  let definitionsSinceMs = 0;
  let isScheduled = false;

  function callJson(call: CallEvent): string {
    call.id ??= `${idPrefix}-${counts.measured}`;
    try {
      if (!isTooDeep(call)) return JSON.stringify(measure(call));
    } catch (error) {
      // The message might quote the result.
      const { code, name } = error as NodeJS.ErrnoException;
      options.onProblem(`A result could not be measured (${code ?? name}), so its call is unsized.`, true);
    }
    const { arguments: _arguments, result: _result, error: _error, ...unsized } = call;
    return JSON.stringify({
      ...unsized,
      sighting: call.sighting && { ...call.sighting, size_rank: SIZE_RANK.none },
    });
  }

  function definitionsJson(record: DefinitionsRecord): string | undefined {
    if (Date.now() - definitionsSinceMs > RESEND_DEFINITIONS_MS) {
      sentDefinitions.clear();
      definitionsSinceMs = Date.now();
    }
    const list = JSON.stringify([record.server, record.version, record.client]);
    const content = hash53(JSON.stringify(record.tools));
    if (sentDefinitions.get(list) === content) return undefined;
    sentDefinitions.set(list, content);
    return JSON.stringify(record);
  }

  function measureUntil(deadlineMs: number): void {
    for (let [record] = unmeasured.peek(0); record; [record] = unmeasured.peek(0)) {
      unmeasured.remove(1);
      counts.measured++;
      try {
        const json = isCallEvent(record) ? callJson(record) : definitionsJson(record);
        if (json) outbox.add(json);
      } catch {
        outbox.countDrop();
      }
      if (performance.now() > deadlineMs) return;
    }
  }

  async function measureQueued(): Promise<void> {
    for (const { queued } = counts; counts.measured < queued; await nextTurn()) {
      measureUntil(performance.now() + SLICE_MS);
      outbox.deliver();
    }
  }

  function schedule(): void {
    if (isScheduled) return;
    isScheduled = true;
    setTimeout(async () => {
      await measureQueued();
      outbox.deliver();
      isScheduled = false;
      if (!unmeasured.isEmpty()) schedule();
    }, GATHER_MS).unref();
  }

  return {
    send(record) {
      if (unmeasured.add(record, roughBytes(record, 20))) counts.queued++;
      else outbox.countDrop();
      schedule();
    },
    countDrop() {
      outbox.countDrop();
      schedule();
    },
    flush: (timeoutMs) =>
      new Promise((resolve) => {
        // Nothing else of the sender keeps the process alive.
        const timer = setTimeout(resolve, timeoutMs, false);
        void measureQueued()
          .then(outbox.flush)
          .then((stored) => {
            clearTimeout(timer);
            resolve(stored);
          });
      }),
    unsent() {
      measureUntil(Number.POSITIVE_INFINITY);
      return outbox.unsent();
    },
  };
}

/** The memory that a value holds, judging a long list by its first items so that no call waits for it. */
function roughBytes(value: unknown, levels: number): number {
  if (typeof value === "string") return value.length + 16;
  if (typeof value !== "object" || value === null || levels === 0) return 8;
  const items: unknown[] = Array.isArray(value) ? value.slice(0, SAMPLED_ITEMS) : Object.values(value);
  let bytes = 16;
  for (const item of items) bytes += roughBytes(item, levels - 1);
  return Array.isArray(value) && value.length > SAMPLED_ITEMS
    ? Math.ceil((bytes * value.length) / SAMPLED_ITEMS)
    : bytes;
}
