import { isObject } from "@/lib/json";
import type { Family } from "@/lib/measure/families";
import { type Columns, fieldNames } from "./field-names";
import { markLeads } from "./leads";
import { ANY_KEY, BOUNDS, type LeafKind, type Node, type NodeSize } from "./outline";
import { kindOf } from "./text-kinds";
import { sampledTokens } from "./text-size";

/** A path's kind and its tokens per byte are judged from this many of its values. */
const SAMPLED_VALUES = 40;

interface Walk {
  family: Family;
  echoes: Set<unknown>;
  nodesLeft: number;
}

/** The values at one path. `keys` has one entry for a field, none for items, and each value's own for `*`. */
interface Column {
  key?: string;
  keys: string[];
  values: unknown[];
  depth: number;
}

/** The outline of a JSON value. It is built level by level, so that it is the deep paths that the bounds lump. */
export function shapeOf(value: unknown, family: Family, echoes: Set<unknown>): Node {
  const walk = { family, echoes, nodesLeft: BOUNDS.nodes - 3 };
  const top: Node[] = [];
  const queue: [Column, Node[]][] = [[{ keys: [], values: [value], depth: 0 }, top]];
  for (const [column, siblings] of queue) {
    for (const variant of variantsOf(column)) {
      const inner = innerColumns(variant, walk);
      const node = inner ? branch(variant, walk) : leaf(variant, walk);
      siblings.push(node);
      for (const child of inner ?? []) queue.push([child, node.children ?? []]);
    }
  }
  const root = top[0] as Node;
  markLeads(root, value);
  return root;
}

function typeOf(value: unknown): "object" | "list" | "leaf" {
  if (Array.isArray(value)) return value.length > 0 ? "list" : "leaf";
  if (isObject(value)) for (const _ in value) return "object";
  return "leaf";
}

function variantsOf(column: Column): Column[] {
  const types = column.values.map(typeOf);
  const distinct = new Set(types);
  if (distinct.size === 1) return [column];
  return Array.from(distinct, (type) => {
    const ofType = (_: unknown, index: number) => types[index] === type;
    const keys = column.key === ANY_KEY ? column.keys.filter(ofType) : column.keys;
    return { ...column, keys, values: column.values.filter(ofType) };
  });
}

/** Null for leaves, and for what lies past the bounds. */
function innerColumns({ key, values, depth }: Column, walk: Walk): Column[] | null {
  const type = typeOf(values[0]);
  if (type === "leaf" || depth >= BOUNDS.depth) return null;
  const inner =
    type === "list"
      ? [{ keys: [], values: values.flat(), depth: depth + 1 }]
      : fieldColumns(values as Record<string, unknown>[], key === undefined && depth > 0, depth + 1, walk);
  const nodes = inner.reduce((sum, column) => sum + new Set(column.values.map(typeOf)).size, 0);
  if (nodes > walk.nodesLeft) return null;
  walk.nodesLeft -= nodes;
  return inner;
}

function fieldColumns(
  objects: Record<string, unknown>[],
  rows: boolean,
  depth: number,
  walk: Walk,
): Column[] {
  const columns: Columns = new Map();
  for (const object of objects) {
    for (const key in object) columns.get(key)?.push(object[key]) ?? columns.set(key, [object[key]]);
  }
  const names = fieldNames(columns, { objects: objects.length, rows, echoes: walk.echoes });
  const fields: Column[] = [];
  const rest: Column = { key: ANY_KEY, keys: [], values: [], depth };
  for (const [key, values] of columns) {
    if (names.has(key) && fields.length < BOUNDS.keys) fields.push({ key, keys: [key], values, depth });
    else {
      for (const value of values) {
        rest.keys.push(key);
        rest.values.push(value);
      }
    }
  }
  return rest.values.length > 0 ? [...fields, rest] : fields;
}

function branch(column: Column, walk: Walk): Node {
  const kind = Array.isArray(column.values[0]) ? "list" : "object";
  // The closing bracket takes the place of the last child's comma, so one bracket is the branch's own.
  const bracket = kind === "list" ? "[" : "{";
  const size = sizeOf(column, `${bracket},`.repeat(column.values.length), () => bracket, walk);
  return { kind, n: column.values.length, key: column.key, size, children: [] };
}

function leaf(column: Column, walk: Walk): Node {
  const { key, values } = column;
  const [first] = values;
  const text = `${JSON.stringify(values).slice(1, -1)},`;
  const kind = commonKind(values);
  const node: Node = { kind, n: values.length, key, size: sizeOf(column, text, JSON.stringify, walk) };
  if (kind === "empty") return node;
  if (values.length >= 3 && values.every((value) => value === first)) node.constant = true;
  if (
    values.every((value) =>
      walk.echoes.has(typeof value === "number" || typeof value === "boolean" ? `${key}=${value}` : value),
    )
  )
    node.echo = true;
  return node;
}

/** The kind that holds most of the bytes. A path is empty only if all of its values are. */
function commonKind(values: unknown[]): LeafKind {
  const filled = values.filter(
    (value) => value !== null && value !== "" && (typeof value !== "object" || typeOf(value) !== "leaf"),
  );
  const weights = new Map<LeafKind, number>([["empty", 0]]);
  for (const index of spaced(filled.length, 8)) {
    const value = filled[index];
    const kind = typeof value === "object" ? "text" : kindOf(value);
    weights.set(kind, (weights.get(kind) ?? 0) + (typeof value === "string" ? value.length : 4));
  }
  return [...weights].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
}

/** `text` is all the values, each with a comma. */
function sizeOf(
  { keys, values }: Column,
  text: string,
  spell: (value: unknown) => string,
  { family }: Walk,
): NodeSize {
  const keyText = keys.map((key) => `${JSON.stringify(key)}:`).join("");
  const keyRepeats = keys.length === 1 ? values.length : 1;
  const total = (measure: (text: string) => number) => measure(text) + keyRepeats * measure(keyText);
  const bytes = total(Buffer.byteLength);

  let entries = "";
  let cells = "";
  let sampledChars = 0;
  const picks = spaced(values.length, SAMPLED_VALUES);
  for (const index of picks) {
    const key = keys[keys.length === 1 ? 0 : index];
    const value = spell(values[index]);
    const comma = typeOf(values[index]) === "leaf" ? "," : "";
    // Tokens span `","`, so each entry is cut after the quote that opens the next key.
    entries += key === undefined ? value + comma : `${JSON.stringify(key).slice(1)}:${value}${comma}"`;
    cells += `${value.startsWith('"') ? value.slice(1, -1) : value}\t`;
    sampledChars += value.length + 1;
  }
  const entryTokens = sampledTokens(entries, family);
  const cellTokens = sampledTokens(cells, family);
  return {
    bytes,
    keyBytes: keyRepeats * Buffer.byteLength(keyText),
    wide: bytes - total((part) => part.length),
    quotes: total(countQuotes),
    // Keys grow with the number of values, and the values with their length.
    tokens:
      ((entryTokens - cellTokens) * values.length) / picks.length + (cellTokens * text.length) / sampledChars,
    cellTokens: (cellTokens * text.length) / sampledChars,
  };
}

function countQuotes(text: string): number {
  let count = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === 0x22 || code === 0x5c) count++;
  }
  return count;
}

/** At most `most` indexes, spread over `length`. The golden ratio keeps them out of step with any pattern. */
function spaced(length: number, most: number): number[] {
  if (length <= most) return Array.from({ length }, (_, index) => index);
  return Array.from({ length: most }, (_, i) => Math.floor(((i + ((i * 0.618) % 1)) * length) / most));
}
