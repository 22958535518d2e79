import { formatShare } from "@/lib/format";
import type { PathStats } from "@/lib/simulate/path-stats";
import { handleOf, opaqueFields } from "@/lib/simulate/suggest";
import { fieldsAtFault, nameFields, type Results, type Rule, shareOf } from "../rule";
import { listExpression, returnText, ts } from "../snippets";

const LEAST_SHARE = 0.15;
/** The id that the next call needs has a use, so it must weigh more to be at fault. */
const LEAST_HANDLE_SHARE = 0.25;
const LEAST_TOKENS = 200;

export const opaqueIds: Rule<Results> = {
  name: "opaque-ids",
  detect({ subject, before }) {
    const { item } = subject.survey;
    const weighs = (fields: PathStats[], least: number) =>
      shareOf(subject, fields) >= Math.max(least, LEAST_TOKENS / before.tokens);
    const spare = opaqueFields(subject.survey);
    const own = [handleOf(item) ?? item].filter(({ marks }) => marks.includes("opaque-id"));
    const spareSuffice = weighs(spare, LEAST_SHARE);
    const fields = spareSuffice ? spare : [...own, ...spare];
    if (!spareSuffice && !weighs(fields, LEAST_HANDLE_SHARE)) return null;
    const about = {
      title: "Return names in place of opaque ids and URLs",
      evidence: [
        `${formatShare(shareOf(subject, fields))} of the tokens are URLs and generated ids, which tell the model little and are easily miscopied: ${nameFields(subject, fields)}.`,
      ],
      fields: fieldsAtFault(subject, fields),
      lossy: true,
    };
    if (fields.includes(item)) {
      return {
        ...about,
        summary:
          "The list holds nothing but ids. Return each item's name, and let your tools accept names. The saving depends on the names, so none is predicted.",
        snippet: ts(returnText(`JSON.stringify(${listExpression(subject.survey)}.map(nameOf))`)),
        affected: 1,
      };
    }
    const names = [...new Set(fields.map(({ name }) => name))];
    return {
      ...about,
      summary: spareSuffice
        ? "Drop them, keep the one id that the next call needs, and let your tools accept names. The saving is for dropping: a name that you add costs a few tokens of it."
        : "Let your tools accept an item's name, or a short id where names are not unique. The saving is for dropping the long ids: a short one that you add costs a few tokens of it.",
      snippet: ts(
        `const OPAQUE = new Set(${JSON.stringify(names).replaceAll(",", ", ")});`,
        returnText("JSON.stringify(result, (key, value) => (OPAQUE.has(key) ? undefined : value))"),
      ),
      fixes: [spareSuffice ? { fix: "drop-opaque" } : { fix: "drop", paths: fields.map(({ path }) => path) }],
    };
  },
};
