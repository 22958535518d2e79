import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { formatShare, plural } from "@/lib/format";
import { FAMILY_LABELS, familyOf } from "@/lib/measure/families";
import type { Leaderboard, Tool } from "@/lib/query/answers";

const NAMED_MODELS = 3;

interface CaveatsProps {
  tools: Tool[];
  totals: Pick<Leaderboard["totals"], "calls" | "unpriced" | "rescaled">;
  /** The scenario's model. */
  model: string | null;
  canSetPrices: boolean;
}

/** What a reader must know before trusting the tokens and costs on a page. */
export function Caveats({ tools, totals, model, canSetPrices }: CaveatsProps) {
  const mix = tools.flatMap((tool) => tool.mix);
  const unpriced = new Set(mix.filter(({ price }) => !price).map((each) => each.model));
  const borrowed = new Set(
    [...new Set(mix.map((each) => each.model))].filter((name) => familyOf(name).nearest),
  );
  return (
    <>
      {totals.unpriced > 0 && (
        <Notice tone="warn">
          No price is known for {list(unpriced)}, so {plural(totals.unpriced, "call")} (
          {formatShare(totals.unpriced / totals.calls)}) {totals.unpriced === 1 ? "is" : "are"} unpriced and
          left out of the costs.{" "}
          {canSetPrices && (
            <Link href="/settings#prices" className="underline underline-offset-2">
              Set a price
            </Link>
          )}
        </Notice>
      )}
      {model && totals.rescaled > 0 && (
        <Notice tone="accent">
          The tokens of {plural(totals.rescaled, "call")} are rescaled for {model}: they were counted for
          another tokenizer family than {FAMILY_LABELS[familyOf(model).family]}.
        </Notice>
      )}
      {borrowed.size > 0 && (
        <Notice>There is no token counter for {list(borrowed)}, so the nearest family's is used.</Notice>
      )}
    </>
  );
}

function list(names: Set<string>): string {
  const rest = names.size - NAMED_MODELS;
  const shown = [...names].slice(0, NAMED_MODELS);
  return new Intl.ListFormat("en").format(rest > 0 ? [...shown, plural(rest, "other model")] : shown);
}
