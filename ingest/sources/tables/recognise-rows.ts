import type { Format } from "@/ingest/pipeline/format";
import { UserError } from "@/lib/errors";
import type { CallEvent } from "@/lib/event/event";
import type { ReadOptions } from "@/lib/imports/import";
import { parseJson } from "@/lib/json";

export function recogniseRows(
  lines: string[],
  _options: ReadOptions,
  _strict: boolean,
): Omit<Format, "split"> {
  if (!lines.some((line) => line.includes('"tool"')))
    throw new UserError("has no format that Toolweight reads.");
  return {
    name: "events",
    open: (context) => ({
      line(bytes, line) {
        const parsed = parseJson(bytes.toString());
        if ("problem" in parsed) context.reject(line, parsed.problem);
        else context.emit(parsed.value as CallEvent, line);
      },
      end() {},
    }),
  };
}
