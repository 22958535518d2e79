import { stripVTControlCharacters } from "node:util";
import type { FormatContext, FormatReader } from "@/ingest/pipeline/format";
import { gatewayOf } from "@/ingest/sources/gateways";
import { parseAgentgatewayLine } from "@/ingest/sources/gateways/agentgateway";
import type { IngestRecord } from "@/lib/event/event";
import { isObject, parseJson } from "@/lib/json";
import { meaningOf } from "./column-names";
import type { Row } from "./columns";
import { createRowWriter, type Table } from "./row-writer";

/** What `docker compose logs`, `kubectl logs`, a container runtime or the journal puts before a line. */
const LOG_PREFIX =
  /^(?:[\w.-]+ +\| |\[pod\/\S+\] |\w{3} +\d+ [\d:]{8} \S+ \S+: )?(?:\d{4}-\S+ (?:std(?:out|err) F )?(?=\{|\d{4}-))?/;
const OTHER_RECORDS = new Set<unknown>(["definitions", "timeline", "dropped"]);

/** The rows on a line, or what is wrong with it. */
export function rowsIn(text: string): unknown[] | string {
  const line = text[0] === "{" ? text : stripVTControlCharacters(text).trim().replace(LOG_PREFIX, "");
  if (line === "") return [];
  if (line[0] !== "{" && line[0] !== "[") {
    const row = parseAgentgatewayLine(line);
    return row ? [row] : "is not a JSON object";
  }
  const parsed = parseJson(line);
  if ("problem" in parsed) return parsed.problem;
  return isObject(parsed.value) ? unwrap(parsed.value) : (parsed.value as unknown[]);
}

/** An API's answer holds its rows in a list, and Docker's log file holds each line in a string. */
function unwrap(object: Row): unknown[] | string {
  if (object.tool !== undefined || object.tool_name !== undefined || OTHER_RECORDS.has(object.type))
    return [object];
  if (typeof object.log === "string" && "stream" in object) return rowsIn(object.log);
  return listIn(object, 2) ?? [object];
}

function listIn(object: Row, levels: number): unknown[] | undefined {
  for (const key in object) {
    const value = object[key];
    if (typeof value !== "object") continue;
    const list = Array.isArray(value)
      ? isListOfRows(value) && value
      : levels > 1 && isObject(value) && listIn(value, levels - 1);
    if (list) return gatewayOf(object) || namesTool(object) ? undefined : list;
  }
  return undefined;
}

function isListOfRows([first]: unknown[]): boolean {
  return isObject(first) && Object.keys(first).length > 1;
}

function namesTool(object: Row): boolean {
  return Object.keys(object).some((key) => meaningOf(key)?.field === "tool" && meaningOf(key)?.rank === 0);
}

export function readJsonRows(context: FormatContext, table: Table): FormatReader {
  const writer = createRowWriter(context, table);
  return {
    line(bytes, line) {
      const rows = rowsIn(bytes.toString());
      if (typeof rows === "string") return context.reject(line, rows);
      for (const row of rows) {
        if (!isObject(row)) context.reject(line, "holds an item that is not a JSON object");
        else if (OTHER_RECORDS.has(row.type)) context.emit(row as unknown as IngestRecord, line);
        else writer.write(row, line);
      }
    },
    end: writer.end,
    close: writer.close,
  };
}
