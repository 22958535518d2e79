import { formatDecimal } from "@/lib/format";
import { ITEM_MARKS, type Node } from "@/lib/outline/outline";
import { mapTrees, offeredPieces, type Transform, withFollowUps } from "../draft";
import type { FixOf } from "../fix";
import { interpolate } from "../interpolate";
import { itemCount, listAt, mapChildren, replaceList } from "../paths";
import type { Survey } from "../survey";

export function page({ limit, follow_ups }: FixOf<"page">, survey: Survey): Transform {
  return {
    label: `Page by ${limit}`,
    lossy: false,
    note: `Where there are more items, the model asks for ${formatDecimal(follow_ups)} further pages on average.`,
    otherwise: `There is no list of more than ${limit} items.`,
    apply(draft) {
      const offered = offeredPieces(draft);
      let remaining = 0;
      const paged = mapTrees(draft, (tree, piece) => {
        const list = listAt(tree, survey.lists.get(piece.part.channel));
        const total = list ? Math.round(itemCount(list)) : 0;
        if (!list || total <= limit) return tree;
        if (offered.includes(piece)) remaining = Math.max(remaining, total / limit - 1);
        return replaceList(tree, list, { ...firstItems(list, limit, total), nextOffset: limit }) ?? tree;
      });
      return paged === draft ? draft : withFollowUps(paged, follow_ups, remaining);
    },
  };
}

function firstItems(list: Node, limit: number, total: number): Node {
  if (list.children?.length === total) return { ...list, children: list.children.slice(0, limit) };
  const even = limit / total;
  const shrink = (node: Node, inherited: number): Node => {
    const share = node.lead ? interpolate(ITEM_MARKS, node.lead, total, 1, limit) : inherited;
    const size = node.size && {
      bytes: node.size.bytes * share,
      keyBytes: node.size.keyBytes * (node.lead && !node.children ? Math.min(even, 2 * share) : share),
      wide: node.size.wide * share,
      quotes: node.size.quotes * share,
      tokens: node.size.tokens * share,
      cellTokens: node.size.cellTokens * share,
    };
    // A leaf that is heavy in the first items is longer there, while a branch holds more.
    const n = node.n * (node.lead && !node.children ? Math.min(even, 2 * share) : share);
    return { ...mapChildren(node, (child) => shrink(child, share)), n, size, lead: undefined };
  };
  return mapChildren(list, (item) =>
    item.lead ? { ...shrink(item, even), n: item.n * even } : shrink(item, even),
  );
}
