import { formatCount, formatDecimal } from "@/lib/format";
import { asText, offeredPieces, type Piece, type Transform, withFollowUps } from "../draft";
import type { FixOf } from "../fix";

const NOTICE = "\n[Cut here. Call again with an offset to read on, or narrow the request.]";

export function truncate({ chars, follow_ups }: FixOf<"truncate">): Transform {
  // The notice comes out of the allowance, unless little would be left.
  const allowance = chars > 5 * NOTICE.length ? chars - NOTICE.length : chars;
  return {
    label: `Cut at ${formatCount(chars)} characters`,
    lossy: true,
    note: `After a cut, the model asks for ${formatDecimal(follow_ups)} further parts on average.`,
    otherwise: "No result is that long.",
    apply(draft, charsOf) {
      const lengthOf = (pieces: Piece[]) => pieces.reduce((sum, piece) => sum + charsOf(piece), 0);
      if (lengthOf(offeredPieces(draft)) <= chars) return draft;
      const text = asText(draft);
      const offered = offeredPieces(text);
      const total = lengthOf(offered);
      if (total <= chars) return text;
      let left = allowance;
      const pieces = text.pieces.flatMap((piece) => {
        if (!offered.includes(piece)) return [piece];
        const kept = left;
        left -= charsOf(piece);
        if (kept < 0) return [];
        return [left >= 0 ? piece : { ...piece, cut: { chars: kept, notice: NOTICE } }];
      });
      const pages = total / allowance - 1;
      return withFollowUps({ ...text, pieces }, draft.isError ? 0 : follow_ups, {
        calls: Math.ceil(pages),
        pages,
      });
    },
  };
}
