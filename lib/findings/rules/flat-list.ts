import { formatCount, formatShare } from "@/lib/format";
import { trial } from "@/lib/simulate/run";
import { jsonFields } from "@/lib/simulate/suggest";
import { dominantList, type Results, type Rule } from "../rule";
import { listExpression, returnText, ts } from "../snippets";

const LEAST_TOKENS = 2500;
const LEAST_ROWS = 20;
/** Beyond what minifying saves. */
const LEAST_SHARE = 0.2;

export const flatList: Rule<Results> = {
  name: "flat-list",
  detect({ subject, before }) {
    const { survey } = subject;
    const columns = jsonFields(survey.item);
    const isFlat = columns.length > 1 && columns.every(({ kind, name }) => kind === "value" && name !== "*");
    if (!isFlat || before.p95 < LEAST_TOKENS || (dominantList(survey)?.maxItems ?? 0) < LEAST_ROWS)
      return null;
    const { steps, after } = trial(subject, [{ fix: "minify" }, { fix: "table" }]);
    const share = 1 - after.tokens / (steps[0]?.after.tokens ?? before.tokens);
    if (share < LEAST_SHARE) return null;
    return {
      title: "Write the flat list as a table",
      evidence: [
        `Every row repeats the same ${formatCount(columns.length)} keys. A table is ${formatShare(share)} smaller than minified JSON.`,
      ],
      summary:
        "Return tab-separated text with one header line, and no structuredContent. Keep JSON if code parses the result.",
      snippet: ts(
        `const columns = ${JSON.stringify(columns.map(({ name }) => name)).replaceAll(",", ", ")};`,
        'const cell = (value) => (JSON.stringify(value) ?? "").replace(/^"|"$/g, "");',
        `const rows = ${listExpression(survey)}.map((row) => columns.map((column) => cell(row[column])));`,
        returnText('[columns, ...rows].map((row) => row.join("\\t")).join("\\n")'),
      ),
      lossy: false,
      fixes: [{ fix: "table" }],
    };
  },
};
