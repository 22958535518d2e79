import { formatCount, formatShare, formatTokens } from "@/lib/format";
import type { Mark } from "@/lib/simulate/answers";
import { conciseFields, insideItem, leanFields } from "@/lib/simulate/suggest";
import { marked, type Survey } from "@/lib/simulate/survey";
import { canAskForLess, fieldsAtFault, nameFields, type Results, type Rule, shareOf } from "../rule";
import { expression, projection, returnProjected, ts } from "../snippets";

const LEAST_SHARE = 0.2;
const LEAST_TOKENS = 300;
/** With this many fields left in each item of a large list, most go unread although none is marked. */
const WIDE_FIELDS = 20;
const WIDE_TOKENS = 2000;
const IDLE: [Mark, string][] = [
  ["empty", "Always empty"],
  ["constant", "The same in every item"],
  ["echo", "Echoes of an argument"],
];

export const heavyFields: Rule<Results> = {
  name: "heavy-fields",
  detect({ subject, before, parameters }) {
    const { survey } = subject;
    const lean =
      before.p95 >= WIDE_TOKENS && !canAskForLess(parameters) ? narrowed(survey) : leanFields(survey);
    // Beside the list, only echoes and empty fields go: a total or a cursor is needed.
    const outside = marked(survey, "echo", "empty").filter(
      ({ path, name }) => !path.startsWith(survey.item.path) && !/cursor|next/i.test(name),
    );
    const dropped = [...lean.dropped, ...outside].sort((a, b) => b.tokens - a.tokens);
    const share = shareOf(subject, dropped);
    // Base64 has a rule of its own.
    const own = shareOf(
      subject,
      dropped.filter(({ marks }) => !marks.includes("base64")),
    );
    if (own < LEAST_SHARE || own * before.tokens < LEAST_TOKENS || lean.kept.length === 0) return null;
    const keep = lean.kept.map((field) => insideItem(survey, field));
    const idle = IDLE.flatMap(([mark, label]) => {
      const fields = marked(survey, mark);
      if (fields.length === 0) return [];
      const total = fields.length > 1 ? `, ${formatShare(shareOf(subject, fields))} of the tokens` : "";
      return `${label}${total}: ${nameFields(subject, fields)}.`;
    });
    return {
      title: "Return only the fields that the model uses",
      evidence: [
        `${formatShare(share)} of a result's ${formatTokens(before.tokens)} tokens are in fields that a model rarely needs: ${nameFields(subject, dropped)}.`,
        ...idle,
      ],
      fields: fieldsAtFault(subject, dropped),
      summary: `Keep ${formatCount(keep.length)} of the ${formatCount(keep.length + dropped.length)} fields. They are chosen by name and kind, so check them against what your prompts need.`,
      snippet: ts(
        projection("lean", survey, keep),
        ...outside.filter(({ path }) => !path.includes("*")).map(({ path }) => `delete ${expression(path)};`),
        ...returnProjected("lean", survey),
      ),
      lossy: true,
      fixes: [
        { fix: "fields", keep },
        ...(outside.length > 0 ? [{ fix: "drop" as const, paths: outside.map(({ path }) => path) }] : []),
      ],
    };
  },
};

function narrowed(survey: Survey): ReturnType<typeof leanFields> {
  const { kept, dropped } = leanFields(survey);
  if (survey.item.kind !== "list" || kept.length < WIDE_FIELDS) return { kept, dropped };
  const concise = new Set(conciseFields(survey));
  const stays = (field: (typeof kept)[number]) => concise.has(insideItem(survey, field));
  return { kept: kept.filter(stays), dropped: [...dropped, ...kept.filter((field) => !stays(field))] };
}
