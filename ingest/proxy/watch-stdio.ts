import { randomUUID } from "node:crypto";
import { StringDecoder } from "node:string_decoder";
import { parseJson } from "@/lib/json";
import { LIMITS } from "@/lib/limits";
import { preciseNow } from "@/sdk/clock";
import { createPairing, type Direction } from "@/sdk/pairing";
import type { Sender } from "@/sdk/sender";
import { createRecordedPairing } from "../sources/recording/recorded-pairing";
import { openRecorder } from "./recorder";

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
  const decoders = { c2s: new StringDecoder(), s2c: new StringDecoder() };
  /** The unfinished line of each stream, or nothing once it is too long. */
  const partial: Record<Direction, string | undefined> = { c2s: "", s2c: "" };
  const lines: { direction: Direction; json: string; atMs: number }[] = [];

  function extend(direction: Direction, text: string): void {
    const line = partial[direction];
    partial[direction] =
      line === undefined || line.length + text.length > LIMITS.bodyBytes ? undefined : line + text;
  }

  function endLine(direction: Direction): void {
    const json = partial[direction];
    partial[direction] = "";
    if (json === undefined) sender.countDrop();
    else if (json !== "") lines.push({ direction, json, atMs: preciseNow() });
  }

  function catchUp(): void {
    for (const { direction, json, atMs } of lines.splice(0)) {
      const parsed = parseJson(json);
      // Servers do print stray text on standard output.
      if ("problem" in parsed || typeof parsed.value !== "object" || parsed.value === null) continue;
      recorder?.(direction, json, atMs);
      pairing.see(direction, parsed.value, atMs, carrier);
    }
  }

  return {
    note(direction, chunk) {
      for (const [index, text] of decoders[direction].write(chunk).split("\n").entries()) {
        if (index > 0) endLine(direction);
        extend(direction, text);
      }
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
