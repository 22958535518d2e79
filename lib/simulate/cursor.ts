import type { Node } from "@/lib/outline/outline";
import { listsIn } from "./paths";

const CURSOR_KEY = "next_cursor";
const CURSOR_TOKENS = 9;

/** The tree as it is sent: if a list was paged, with a cursor beside it. A list at the top moves under `items`. */
export function withCursor(root: Node): Node {
  const offset = listsIn(root).find(([, list]) => list.nextOffset !== undefined)?.[1].nextOffset;
  if (offset === undefined) return root;
  const raw = `"${offset}"`;
  const cursor: Node = {
    kind: "text",
    n: 1,
    key: CURSOR_KEY,
    raw,
    size: sizeOf(`"${CURSOR_KEY}":${raw},`, CURSOR_TOKENS),
  };
  if (root.kind === "object") {
    return { ...root, children: [...(root.children ?? []).filter(({ key }) => key !== CURSOR_KEY), cursor] };
  }
  return {
    kind: "object",
    n: 1,
    size: sizeOf('{"items":,', 3),
    children: [{ ...root, key: "items" }, cursor],
  };
}

function sizeOf(text: string, tokens: number): Node["size"] {
  return {
    bytes: text.length,
    keyBytes: 0,
    wide: 0,
    quotes: text.split('"').length - 1,
    tokens,
    cellTokens: 0,
  };
}
