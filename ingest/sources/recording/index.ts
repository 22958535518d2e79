import { timeField } from "@/lib/event/fields";
import { isObject, parseJson } from "@/lib/json";
import { tryValidate } from "@/lib/validate";
import { labelOf } from "@/sdk/message-fields";
import type { LineReader, LineSource, SourceContext } from "../source";
import { createRecordedPairing, type RecordedPairing } from "./recorded-pairing";

const NAME = "recording";

function open(context: SourceContext): LineReader {
  /** `wrap --record` appends, so one file can hold several processes, even interleaved. */
  const pairings = new Map<string | undefined, RecordedPairing>();
  let currentLine = 0;

  function pairingFor(row: Record<string, unknown>): RecordedPairing {
    const process = labelOf(row.process);
    const pairing =
      pairings.get(process) ??
      createRecordedPairing({
        source: NAME,
        process,
        labels: {
          server: context.server ?? labelOf(row.server),
          task: labelOf(row.task),
          model: labelOf(row.model),
        },
        emit: (record) => context.emit(record, currentLine),
      });
    pairings.set(process, pairing);
    return pairing;
  }

  /** Returns what is wrong with the line, if anything. */
  function read(text: string): string | undefined {
    const parsed = parseJson(text);
    if ("problem" in parsed) return parsed.problem;
    const row = parsed.value;
    if (!isObject(row)) return "a line of a recording must be a JSON object";
    if (row.dir !== "c2s" && row.dir !== "s2c") return 'dir: must be "c2s" or "s2c"';
    if (typeof row.msg !== "object" || row.msg === null) return "msg: must be a JSON-RPC message";
    const ts = tryValidate(timeField, row.ts);
    if ("problem" in ts) return `ts: ${ts.problem}`;
    pairingFor(row).see(row.dir, row.msg, ts.value);
    return undefined;
  }

  return {
    line(bytes, line) {
      currentLine = line;
      const problem = read(bytes.toString());
      if (problem) context.reject(line, problem);
    },
    end() {
      for (const pairing of pairings.values()) pairing.end();
    },
  };
}

export const recordingSources: LineSource[] = [
  {
    name: NAME,
    recognises: (rows) => rows.some(({ dir, msg }) => (dir === "c2s" || dir === "s2c") && msg !== undefined),
    // A response in the new part of a file needs its request, and the `initialize`, from the old part.
    rereads: true,
    open,
  },
];
