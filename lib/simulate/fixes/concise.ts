import { formatShare } from "@/lib/format";
import type { Transform } from "../draft";
import type { FixOf } from "../fix";
import { conciseFields } from "../suggest";
import type { Survey } from "../survey";
import { fields } from "./fields";

export function concise({ keep, detail_rate }: FixOf<"concise">, survey: Survey): Transform {
  const kept = keep ?? conciseFields(survey);
  const projection = fields({ keep: kept }, survey);
  return {
    label: "Answer concisely by default",
    lossy: false,
    note: `The concise form has ${kept.join(", ")}. ${formatShare(detail_rate)} of calls are made again for the detailed form.`,
    otherwise: "There are no JSON fields to leave out.",
    apply(draft, charsOf) {
      const short = kept.length > 0 ? projection.apply(draft, charsOf) : draft;
      if (short.pieces.every((piece, index) => piece.tree === draft.pieces[index]?.tree)) return draft;
      const detailed = { ...draft, followUps: { calls: 0, pages: 0 }, refetches: [] };
      return { ...short, refetches: [...draft.refetches, { draft: detailed, rate: detail_rate }] };
    },
  };
}
