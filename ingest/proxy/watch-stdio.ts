import { randomUUID } from "node:crypto";
import { parseJson } from "@/lib/json";
import { LIMITS } from "@/lib/limits";
import { preciseNow } from "@/sdk/clock";
import { createPairing, type Direction } from "@/sdk/pairing";
import type { Sender } from "@/sdk/sender";
import { createRecordedPairing } from "../sources/recording/recorded-pairing";
import { openRecorder } from "./recorder";

const NEWLINE = 10;

export interface WatchOptions {
  sender: Sender;
  labels: { server?: string | undefined; model?: string | undefined; task?: string | undefined };
  /** The path of a recording to append to. */
  record?: string | undefined;
}

export interface StdioWatcher {
  /** Notes bytes that are passing. It is quick: the work is left to `catchUp`. */
  note(direction: Direction, chunk: Buffer): void;
  catchUp(): void;
  end(): void;
}

/** Finds the calls in the two byte streams of one stdio server. */
export function watchStdio({ sender, labels, record }: WatchOptions): StdioWatcher {
  const process = `process-${randomUUID().slice(-12)}`;
  const recorder = record === undefined ? undefined : openRecorder(record, { process, ...labels });
  const options = { source: "wrap", labels, emit: sender.send };
  const pairing = recorder ? createRecordedPairing({ ...options, process }) : createPairing(options);
  const carrier = { assumedTask: process };
  const partial = { c2s: { parts: [] as Buffer[], bytes: 0 }, s2c: { parts: [] as Buffer[], bytes: 0 } };
  const lines: { direction: Direction; parts: Buffer[]; atMs: number }[] = [];

  function addPart(direction: Direction, part: Buffer): void {
    const line = partial[direction];
    line.bytes += part.length;
    if (line.bytes > LIMITS.bodyBytes) line.parts.length = 0;
    else line.parts.push(part);
  }

  function endLine(direction: Direction): void {
    const { parts, bytes } = partial[direction];
    partial[direction] = { parts: [], bytes: 0 };
    if (bytes > LIMITS.bodyBytes) sender.countDrop();
    else if (bytes > 0) lines.push({ direction, parts, atMs: preciseNow() });
  }

  function catchUp(): void {
    for (const { direction, parts, atMs } of lines.splice(0)) {
      const json = Buffer.concat(parts).toString();
      const parsed = parseJson(json);
      // Servers do print stray text on standard output.
      if ("problem" in parsed || typeof parsed.value !== "object" || parsed.value === null) continue;
      recorder?.(direction, json, atMs);
      pairing.see(direction, parsed.value, atMs, carrier);
    }
  }

  return {
    note(direction, chunk) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        addPart(direction, chunk.subarray(start, end));
        endLine(direction);
        start = end + 1;
      }
      if (start < chunk.length) addPart(direction, chunk.subarray(start));
    },
    catchUp,
    end() {
      endLine("c2s");
      endLine("s2c");
      catchUp();
      pairing.end();
    },
  };
}
