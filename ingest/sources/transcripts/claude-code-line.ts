import { parseRow, type Row } from "./fields";

const COPY = Buffer.from(',"toolUseResult":');
const AFTER_COPY = Buffer.from(',"sourceToolAssistantUUID":');
const SHORT_LINE_BYTES = 2048;

/** The record on a line. A result's second copy is half of most long lines, and is skipped where it is of no use. */
export function parseLine(bytes: Buffer): Row | string {
  return (bytes.length > SHORT_LINE_BYTES && withoutCopy(bytes)) || parseRow(bytes.toString());
}

/** Quotes inside strings are escaped, so the marks can only be keys. At another depth the rest does not parse. */
function withoutCopy(bytes: Buffer): Row | undefined {
  const start = bytes.indexOf(COPY);
  const end = start < 0 ? -1 : bytes.lastIndexOf(AFTER_COPY);
  if (end <= start) return undefined;
  const head = bytes.toString("utf8", 0, start);
  if (head.includes("<persisted-output>") || bytes.includes(',"mcpMeta":', start)) return undefined;
  const row = parseRow(head + bytes.toString("utf8", end));
  return typeof row === "object" && row.type === "user" && row.uuid && row.sessionId && row.timestamp
    ? row
    : undefined;
}
