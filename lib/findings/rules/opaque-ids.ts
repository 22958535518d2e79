import { formatShare } from "@/lib/format";
import { opaqueFields } from "@/lib/simulate/suggest";
import { fieldsAtFault, nameFields, type Results, type Rule, shareOf } from "../rule";
import { returnText, ts } from "../snippets";

const LEAST_SHARE = 0.15;
const LEAST_TOKENS = 250;

export const opaqueIds: Rule<Results> = {
  name: "opaque-ids",
  detect({ subject, before }) {
    const fields = opaqueFields(subject.survey);
    const share = shareOf(subject, fields);
    if (share < LEAST_SHARE || share * before.tokens < LEAST_TOKENS) return null;
    const names = [...new Set(fields.map(({ name }) => name))];
    return {
      title: "Return names in place of opaque ids and URLs",
      evidence: [
        `${formatShare(share)} of the tokens are URLs and generated ids, which tell the model little and are easily miscopied: ${nameFields(subject, fields)}.`,
      ],
      fields: fieldsAtFault(subject, fields),
      summary:
        "Drop them, keep the one id that the next call needs, and let your tools accept names. The saving is for dropping: a name that you add costs a few tokens of it.",
      snippet: ts(
        `const OPAQUE = new Set(${JSON.stringify(names).replaceAll(",", ", ")});`,
        returnText("JSON.stringify(result, (key, value) => (OPAQUE.has(key) ? undefined : value))"),
      ),
      lossy: true,
      fixes: [{ fix: "drop-opaque" }],
    };
  },
};
