import { isObject } from "@/lib/json";
import { ANY_KEY, ITEM_MARKS, type Node, sumOf } from "./outline";

/** Notes how heavy the first items of each pageable list are, for the fields in which they are unlike the rest. */
export function markLeads(node: Node, value: unknown): void {
  const children = node.children ?? [];
  if (isObject(value)) {
    for (const child of children) if (child.n === 1 && child.key) markLeads(child, value[child.key]);
  }
  if (!Array.isArray(value)) return;
  if (value.length > 1) markListLeads(node, value);
  else if (children[0]) markLeads(children[0], value[0]);
}

function markListLeads(node: Node, value: Record<string, unknown>[]): void {
  const children = node.children ?? [];
  const marks = ITEM_MARKS.filter((mark) => mark < value.length);
  const first = value.slice(0, marks.at(-1));
  const itemBytes = sumOf(node, "bytes") / value.length;
  const fields =
    children.length === 1 && children[0]?.kind === "object" ? (children[0].children ?? []) : children;
  for (const key of new Set(fields.map((field) => field.key))) {
    if (key === ANY_KEY) continue;
    const variants = fields.filter((field) => field.key === key);
    const total = variants.reduce((sum, variant) => sum + sumOf(variant, "bytes"), 0);
    let sum = 0;
    const running = first.map((item) => {
      const own = key === undefined ? item : Object.hasOwn(item, key) ? item[key] : undefined;
      if (own !== undefined)
        sum += Buffer.byteLength(
          key === undefined ? `${JSON.stringify(own)},` : `"${key}":${JSON.stringify(own)},`,
        );
      return sum;
    });
    const lead = marks.map((mark) => running[mark - 1] ?? 0);
    const even = (mark: number) => (total * mark) / value.length;
    const tolerance = (mark: number) => Math.max(0.02 * even(mark), 0.001 * itemBytes * mark);
    if (marks.some((mark, i) => Math.abs((lead[i] ?? 0) - even(mark)) > tolerance(mark))) {
      for (const variant of variants)
        variant.lead = lead.map((bytes) => Math.min(1, Number((bytes / total).toPrecision(3))));
    }
  }
}
