import { plural } from "@/lib/format";
import type { Node } from "@/lib/outline/outline";
import { mapTrees, type Transform } from "../draft";
import { follow, mapChildren, type PathSet, pathSet } from "../paths";

export function drop({ paths }: { paths: string[] }): Transform {
  const set = pathSet(paths);
  return {
    label: `Drop ${plural(paths.length, "field")}`,
    lossy: true,
    otherwise: "None of these fields is in the result.",
    apply: (draft) => mapTrees(draft, (tree) => without(tree, set)),
  };
}

function without(node: Node, paths: PathSet): Node {
  if (paths.next.size === 0) return node;
  return mapChildren(node, (child) => {
    const rest = follow(paths, child);
    if (!rest) return child;
    return rest.whole && child.key !== undefined ? null : without(child, rest);
  });
}
