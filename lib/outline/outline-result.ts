import { isObject } from "@/lib/json";
import { clientProfile } from "@/lib/measure/clients";
import type { Family } from "@/lib/measure/families";
import { offeredBy } from "@/lib/measure/offered";
import { isCommonName, isPlainName } from "./field-names";
import { type FoundJson, layoutOf, unescapeJson } from "./json-text";
import { lineGroups } from "./lines";
import {
  ANY_KEY,
  BOUNDS,
  CHAR_MARKS,
  type JsonOutline,
  NO_TEXT,
  type Node,
  type Outline,
  type Part,
  sumOf,
} from "./outline";
import { isBlob, type Section, type Sections } from "./sections";
import { shapeOf } from "./shape";
import { unhelpfulness } from "./text-kinds";
import { addSize, sampledTokens, textSize } from "./text-size";

export interface OutlineOptions {
  rank: number;
  family: Family;
  server?: string;
  arguments?: unknown;
}

export function outlineOf({ sections, blocks, isError }: Sections, options: OutlineOptions): Outline {
  const { family } = options;
  const echoes = echoesOf(options.arguments);
  const inSections = new Set(sections.flatMap((section) => section.blocks));
  const others = blocks.filter((block) => !inSections.has(block));
  const { texts } = offeredBy({ content: others }, clientProfile(null), options.server);
  const blobs = others.filter(isBlob);
  return {
    rank: options.rank,
    parts: sections.map((section) => partOf(section, family, echoes)),
    other: { ...textSize(texts.map(({ text }) => text).join(""), family), parts: texts.length },
    blobBytes: blobs.reduce((sum, block) => sum + jsonBytes(block), 0),
    arguments: argumentSizes(options.arguments),
    unhelpful: unhelpfulness(sections.map(({ text }) => text).join("\n"), isError),
  };
}

function partOf(section: Section, family: Family, echoes: Set<unknown>): Part {
  const { channel, text, json, wrapper, quoted, copy, blocks } = section;
  const inString = (inner: string) => (quoted ? JSON.stringify(inner).slice(1, -1) : inner);
  const opening = wrapper === undefined ? "" : `{${JSON.stringify(wrapper)}:${quoted ? '"' : ""}`;
  const closing = wrapper === undefined ? "" : quoted ? '"}' : "}";
  const sent = opening + inString(text) + closing;
  const size = textSize(sent, family);
  const part: Part = {
    channel,
    size,
    wireBytes: channel === "structured" ? size.bytes + ',"structuredContent":'.length : jsonBytes(blocks) - 1,
    leadTokens: CHAR_MARKS.filter((chars) => chars < sent.length).map((chars) =>
      sampledTokens(sent.slice(0, chars), family),
    ),
    copy,
    quoted,
  };
  if (!json) return { ...part, lines: lineGroups(text, size.tokens, echoes, family) };
  const frame = textSize(opening + inString(json.before + json.after) + closing, family);
  return { ...part, json: { ...jsonOutline(json, inString, family, echoes), frame } };
}

function jsonOutline(
  { source, value }: FoundJson,
  inString: (text: string) => string,
  family: Family,
  echoes: Set<unknown>,
): Omit<JsonOutline, "frame"> {
  const plain = unescapeJson(source);
  const compact = JSON.stringify(value);
  const plainSize = textSize(inString(plain), family);
  const compactTokens = compact === plain ? plainSize.tokens : sampledTokens(inString(compact), family);
  const root = shapeOf(value, family, echoes);
  // Each path was counted on its own. Together they must come to the count of the whole.
  calibrate(root, compactTokens / (sumOf(root, "tokens") || 1));
  return {
    root,
    layout: layoutOf(source),
    layoutTokens: plainSize.tokens - compactTokens,
    escapes: plain === source ? NO_TEXT : addSize(textSize(inString(source), family), plainSize, -1),
  };
}

function calibrate({ size, children }: Node, factor: number): void {
  if (size) {
    size.tokens = Math.max(0, Math.round(size.tokens * factor * 10) / 10);
    size.cellTokens = Math.round(size.cellTokens * 10) / 10;
  }
  for (const child of children ?? []) calibrate(child, factor);
}

/** The arguments' strings, and their numbers and flags as `name=value`, since those also match by chance. */
function echoesOf(args: unknown): Set<unknown> {
  const echoes = new Set<unknown>();
  const pending: [string, unknown][] = [["", args]];
  for (const [key, value] of pending) {
    if (typeof value === "string") echoes.add(value);
    else if (typeof value !== "object") echoes.add(`${key}=${value}`);
    else if (value !== null && pending.length < 1000) pending.push(...Object.entries(value).slice(0, 1000));
  }
  return echoes;
}

/** A tool's parameters are named by its schema, but one that takes free-form arguments may be given any key. */
function argumentSizes(args: unknown): Outline["arguments"] {
  return Object.entries(isObject(args) ? args : {})
    .map(([key, value]) => ({ key, bytes: jsonBytes(value ?? null) }))
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, BOUNDS.arguments)
    .map(({ key, bytes }) => ({ key: isPlainName(key) && isCommonName(key) ? key : ANY_KEY, bytes }));
}

function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
