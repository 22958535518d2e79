import { UserError } from "@/lib/errors";
import { formatCount } from "@/lib/format";
import { ANY_KEY, type Node } from "@/lib/outline/outline";

/** Each value of a pasted result takes about 100 bytes of memory. */
const MAX_VALUES = 2_000_000;

const SPACE = /[\s,:]*/y;
const SCALAR = /[^\s,\]}]+/y;

/**
 * Valid JSON as a tree that keeps every spelling, which `JSON.parse` does not: 1.0, 1e3 and integers past 2^53.
 * `shape` is its outline, and tells which keys are data.
 */
export function exactTree(source: string, shape: Node): Node {
  let at = 0;
  let values = 0;

  function skip(pattern: RegExp): void {
    pattern.lastIndex = at;
    pattern.test(source);
    at = pattern.lastIndex;
  }

  function token(): string {
    const start = at;
    if (source[at] !== '"') skip(SCALAR);
    else for (at++; source[at++] !== '"'; ) if (source[at - 1] === "\\") at++;
    return source.slice(start, at);
  }

  function value(variants: Node[]): Node {
    if (++values > MAX_VALUES) {
      throw new UserError(
        `result: holds more than ${formatCount(MAX_VALUES)} JSON values; simulate a part of it`,
        413,
      );
    }
    const kind = source[at] === "{" ? "object" : source[at] === "[" ? "list" : null;
    if (!kind) return { kind: "scalar", n: 1, raw: token() };
    const inner = byKey(variants.find((variant) => variant.kind === kind));
    const children: Node[] = [];
    for (at++, skip(SPACE); source[at] !== "}" && source[at] !== "]"; skip(SPACE)) {
      children.push(kind === "list" ? value(inner.get(undefined) ?? []) : field(inner));
    }
    at++;
    return children.length > 0
      ? { kind, n: 1, children }
      : { kind: "empty", n: 1, raw: kind === "list" ? "[]" : "{}" };
  }

  function field(inner: Map<string | undefined, Node[]>): Node {
    const rawKey = token();
    const key: string = rawKey.includes("\\") ? JSON.parse(rawKey) : rawKey.slice(1, -1);
    skip(SPACE);
    const node = value(inner.get(key) ?? inner.get(ANY_KEY) ?? []);
    return Object.assign(node, { key, rawKey, dataKey: !inner.has(key) && inner.has(ANY_KEY) });
  }

  const grouped = new Map<Node | undefined, Map<string | undefined, Node[]>>();
  function byKey(node: Node | undefined) {
    let groups = grouped.get(node);
    if (!groups) {
      groups = new Map();
      for (const child of node?.children ?? [])
        groups.set(child.key, [...(groups.get(child.key) ?? []), child]);
      grouped.set(node, groups);
    }
    return groups;
  }

  return value([shape]);
}
