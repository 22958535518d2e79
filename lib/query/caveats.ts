import { familyOf } from "@/lib/measure/families";
import { memoize } from "@/lib/memoize";
import type { Caveats, Leaderboard, Tool } from "./answers";
import type { View } from "./view";

export function caveatsOf(
  tools: Tool[],
  totals: Pick<Leaderboard["totals"], "calls" | "unpriced" | "rescaled">,
): Caveats {
  const priced = new Map(tools.flatMap(({ mix }) => mix.map(({ model, price }) => [model, price !== null])));
  const models = [...priced.keys()];
  return {
    calls: totals.calls,
    unpriced: totals.unpriced,
    rescaled: totals.rescaled,
    unpriced_models: models.filter((model) => !priced.get(model)),
    borrowed_models: models.filter((model) => familyOf(model).nearest),
  };
}

/** Looks only at the names, and not at the calls. */
export function mayHaveCaveats(view: View): boolean {
  const isBorrowed = memoize((model: string) => familyOf(model).nearest);
  return view.selected.some(
    (id) =>
      !view.priceOf(id) || isBorrowed(view.modelOf(id)) || view.familyOf(id) !== view.rulesOf(id).family,
  );
}
