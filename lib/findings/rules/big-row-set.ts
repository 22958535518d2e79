import { formatCount, formatShare, formatTokens } from "@/lib/format";
import { LIMIT_TOKENS } from "@/lib/measure/delivery";
import { jsonFields } from "@/lib/simulate/suggest";
import { dominantList, type Results, type Rule } from "../rule";
import { listExpression, ts } from "../snippets";
import { BULK_CHARS } from "./embedded-bulk";

const LEAST_ROWS = 300;
/** So many rows are for a script or a person to work through, and the model seldom reads them. */
const FETCH_RATE = 0.1;

export const bigRowSet: Rule<Results> = {
  name: "big-row-set",
  detect({ subject: { survey }, before }) {
    const list = dominantList(survey);
    if (!list || list.maxItems < LEAST_ROWS || before.max <= LIMIT_TOKENS) return null;
    const columns = jsonFields(survey.item)
      .map(({ name }) => name)
      .filter((name) => name !== "*");
    return {
      title: "Export big row sets and return the URL",
      evidence: [
        `Results have up to ${formatCount(list.maxItems)} rows and ${formatTokens(before.max)} tokens. A model cannot sum or sort that many by reading them.`,
      ],
      summary: `Past ${formatCount(BULK_CHARS)} characters, write the rows to a file automatically and return its URL. The saving allows for ${formatShare(FETCH_RATE)} of the files being read whole.`,
      snippet: ts(
        `const rows = ${listExpression(survey)};`,
        `if (JSON.stringify(rows).length > ${BULK_CHARS}) {`,
        `  const uri = await exportCsv(rows, ${JSON.stringify(columns)}); // a signed URL that expires`,
        '  return { content: [{ type: "resource_link", uri, name: "rows.csv", description: rows.length + " rows" }] };',
        "}",
      ),
      lossy: false,
      fixes: [{ fix: "link", fetch_rate: FETCH_RATE, over_chars: BULK_CHARS }],
    };
  },
};
