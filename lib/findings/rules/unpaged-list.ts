import { formatCount, formatTokens, plural } from "@/lib/format";
import { LIMIT_TOKENS, WARNING_TOKENS } from "@/lib/measure/delivery";
import { DEFAULT_FOLLOW_UPS, type Fix } from "@/lib/simulate/fix";
import { safePageSize, trial } from "@/lib/simulate/run";
import { insideItem, leanFields } from "@/lib/simulate/suggest";
import { dominantList, fieldsAtFault, nameFields, type Results, type Rule } from "../rule";
import { listExpression, projection, returnText, ts } from "../snippets";

/** Under the warning, a list this long and this heavy is still worth paging. */
const LONG_ITEMS = 100;
const LONG_TOKENS = 5000;
const SMALL_PAGE = 25;
/** With fewer items a page, the fields have to go too. */
const USEFUL_PAGE = 10;

export const unpagedList: Rule<Results> = {
  name: "unpaged-list",
  detect({ subject, before, parameters }) {
    const { survey } = subject;
    const list = dominantList(survey);
    if (!list || list.maxItems < 2) return null;
    const isPaged =
      parameters.some((name) => /cursor|limit|offset|page/i.test(name)) ||
      survey.root.children.some(({ name }) => /cursor|^next|has_?more/i.test(name));
    const tooLarge = before.over10k >= 0.01 || before.max > LIMIT_TOKENS;
    if (!tooLarge && (isPaged || list.maxItems < LONG_ITEMS || before.p95 < LONG_TOKENS)) return null;

    const figure = before.p95 > WARNING_TOKENS ? "p95" : "max";
    const alone = safePageSize(subject, [], figure);
    const { kept, dropped } = leanFields(survey);
    const trims = (alone ?? 0) < USEFUL_PAGE && dropped.length > 0 && kept.length > 0;
    const keep = kept.map((field) => insideItem(survey, field));
    const limit = tooLarge ? (alone ?? 1) : SMALL_PAGE;
    const page: Fix = { fix: "page", limit, follow_ups: DEFAULT_FOLLOW_UPS };
    const fixes: Fix[] = trims ? [{ fix: "fields", keep }, page] : [page];
    const { after } = trial(subject, fixes);
    if (after.tokens >= before.tokens && before.overLimit === 0) return null;

    const verdict =
      after.overLimit > 0 || after.max > LIMIT_TOKENS
        ? "That does not get every result under the limit: cut or link the largest too."
        : "That gets every result under the limit.";
    return {
      title: isPaged ? "Lower the page size" : "Page the list",
      evidence: [
        `The list${list.path && ` at ${list.path}`} has ${formatCount(list.meanItems)} items on average and up to ${formatCount(list.maxItems)}. p95 is ${formatTokens(before.p95)} tokens and the largest result ${formatTokens(before.max)}.`,
        alone === null
          ? "Even a page of one item passes 10k tokens."
          : `A page of ${plural(alone, "item")} keeps ${figure === "p95" ? "p95" : "every result"} under 10k tokens.`,
        ...(trims ? [`The items themselves are heavy. Drop ${nameFields(subject, dropped)}.`] : []),
        `With the fix, p95 is ${formatTokens(after.p95)} tokens and the largest result ${formatTokens(after.max)}. ${verdict}`,
      ],
      fields: trims ? fieldsAtFault(subject, dropped) : [],
      summary: `Return ${plural(limit, "item")} by default${trims ? ", without the heavy fields," : ""} and a cursor for the rest. The saving allows for ${DEFAULT_FOLLOW_UPS} further pages a call.`,
      snippet: ts(
        `// In the input schema: limit (default ${limit}, at most ${alone ?? 1}) and cursor.`,
        ...(trims ? [projection("lean", survey, keep)] : []),
        `const all = ${listExpression(survey)};`,
        "const start = Number(args.cursor ?? 0);",
        `const end = start + Math.min(args.limit ?? ${limit}, ${alone ?? 1});`,
        `const items = all.slice(start, end)${trims ? ".map(lean)" : ""};`,
        "const next_cursor = end < all.length ? String(end) : undefined;",
        returnText("JSON.stringify({ items, next_cursor })"),
      ),
      lossy: trims,
      fixes,
    };
  },
};
