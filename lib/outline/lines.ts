import type { Family } from "@/lib/measure/families";
import type { LineGroup, LineKind } from "./outline";
import { replaceBase64, traceLines } from "./text-kinds";
import { ROUGH, textSize } from "./text-size";

/** A shorter argument turns up in a text by chance, or as its subject. */
const ECHO_CHARS = 64;

/** Plain text or Markdown by kind of line. The groups' tokens add up to `tokens`. */
export function lineGroups(text: string, tokens: number, echoes: Set<unknown>, family: Family): LineGroup[] {
  const groups = new Map<LineKind, string[]>();
  const add = (kind: LineKind, piece: string) => {
    if (piece) groups.get(kind)?.push(piece) ?? groups.set(kind, [piece]);
    return "";
  };
  let rest = replaceBase64(text, (run) => add("base64", run));
  const long = [...echoes].filter((value) => typeof value === "string" && value.length >= ECHO_CHARS);
  for (const value of long.slice(0, 4)) rest = rest.replace(String(value), (found) => add("echo", found));

  const lines = rest.split("\n");
  const traces = traceLines(lines);
  const seen = new Set<string>();
  let inCode = false;
  for (const [index, bare] of lines.entries()) {
    const line = index < lines.length - 1 ? `${bare}\n` : bare;
    if (traces[index]) {
      add("stack trace", line);
      continue;
    }
    const content = line.trimStart();
    add("indentation", line.slice(0, line.length - content.length));
    const isFence = content.startsWith("```");
    if (isFence) inCode = !inCode;
    const kind = inCode || isFence ? "code" : markdownKind(content);
    add(seen.has(content) ? "repeated lines" : kind, content);
    seen.add(content);
  }

  const sized = Array.from(groups, ([kind, pieces]) => {
    const size = textSize(pieces.join(""), family, ROUGH);
    // Joined, the indents would count as one long run. In place each is about one token.
    return {
      kind,
      lines: pieces.length,
      ...size,
      tokens: kind === "indentation" ? pieces.length : size.tokens,
    };
  });
  const counted = sized.reduce((sum, group) => sum + group.tokens, 0) || 1;
  return sized.map((group) => ({ ...group, tokens: Math.round((group.tokens * tokens) / counted) }));
}

function markdownKind(line: string): LineKind {
  if (/^#{1,6} /.test(line)) return "headings";
  if (/^([-*+]|\d{1,9}[.)]) /.test(line)) return "list items";
  return line.startsWith("|") ? "table rows" : "prose";
}
