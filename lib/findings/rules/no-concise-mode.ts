import { formatCount, formatShare, formatTokens } from "@/lib/format";
import { DEFAULT_DETAIL_RATE } from "@/lib/simulate/fix";
import { conciseFields, insideItem } from "@/lib/simulate/suggest";
import { allPaths } from "@/lib/simulate/survey";
import { canAskForLess, type Results, type Rule, shareOf } from "../rule";
import { projection, returnProjected, ts } from "../snippets";

const LEAST_TOKENS = 2000;
const LEAST_FIELDS = 6;

export const noConciseMode: Rule<Results> = {
  name: "no-concise-mode",
  detect({ subject, before, parameters }) {
    const { survey } = subject;
    if (before.p95 < LEAST_TOKENS || canAskForLess(parameters)) return null;
    const leaves = allPaths(survey.item).filter(
      ({ kind, children }) => children.length === 0 && (kind === "value" || kind === "list"),
    );
    const keep = conciseFields(survey);
    const rest = shareOf(
      subject,
      leaves.filter((field) => !keep.includes(insideItem(survey, field))),
    );
    if (leaves.length < LEAST_FIELDS || keep.length === 0 || rest < 0.4) return null;
    return {
      title: "Offer a concise response_format",
      evidence: [
        `Each ${survey.item.kind === "list" ? "item" : "result"} has ${formatCount(leaves.length)} fields, p95 is ${formatTokens(before.p95)} tokens, and no parameter was seen that asks for less.`,
        `${formatShare(rest)} of the tokens are outside ${keep.join(", ")}.`,
      ],
      summary: `Answer with those fields by default, and in full on response_format: "detailed". The saving allows for ${formatShare(DEFAULT_DETAIL_RATE)} of calls being made again in full.`,
      snippet: ts(
        '// In the input schema: response_format, "concise" (the default) or "detailed".',
        'if (args.response_format === "detailed") return detailed(result);',
        projection("concise", survey, keep),
        ...returnProjected("concise", survey),
      ),
      lossy: false,
      fixes: [{ fix: "concise", keep, detail_rate: DEFAULT_DETAIL_RATE }],
    };
  },
};
