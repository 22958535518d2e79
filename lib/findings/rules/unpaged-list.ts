import { formatCount, formatTokens, plural } from "@/lib/format";
import { LIMIT_TOKENS, WARNING_TOKENS } from "@/lib/measure/delivery";
import { DEFAULT_FOLLOW_UPS, type Fix } from "@/lib/simulate/fix";
import { safePageSize, trial } from "@/lib/simulate/run";
import type { Subject } from "@/lib/simulate/subject";
import { insideItem, leanFields } from "@/lib/simulate/suggest";
import type { Totals } from "@/lib/simulate/totals";
import {
  type Advice,
  dominantList,
  fieldsAtFault,
  nameFields,
  type Results,
  type Rule,
  shareOf,
} from "../rule";
import { listExpression, returnText, ts } from "../snippets";
import { capAdvice } from "./over-limit";

/** Under the warning, a list with no cursor is still worth paging at one of these lengths and weights. */
const LONG = [
  { items: 100, tokens: 2500 },
  { items: 50, tokens: 5000 },
];
const SMALL_PAGE = 25;
/** Where fewer items fit a page, the fault is in their fields. */
const USEFUL_PAGE = 10;

/** The saving is that of paging alone. Dropping fields is advised here too, and credited to `heavy-fields`. */
export const unpagedList: Rule<Results> = {
  name: "unpaged-list",
  detect(results) {
    const { subject, before, parameters } = results;
    const { survey } = subject;
    const list = dominantList(survey);
    const tooLarge = before.over10k >= 0.01 || before.max > LIMIT_TOKENS;
    if (!list) return tooLarge ? markdownList(results) : null;
    const isPaged =
      parameters.some((name) => /cursor|limit|offset|page/i.test(name)) ||
      survey.root.children.some(({ name }) => /cursor|^next|has_?more/i.test(name));
    const isLong = LONG.some(({ items, tokens }) => list.maxItems >= items && before.p95 >= tokens);
    if (list.maxItems < 2 || (!tooLarge && (isPaged || !isLong))) return null;

    const figure = before.p95 > WARNING_TOKENS ? "p95" : "max";
    const safe = safePageSize(subject, [], figure);
    const trim = (safe ?? 0) < USEFUL_PAGE ? trimming(subject, figure) : null;
    if (trim?.fitsWhole && list.maxItems <= USEFUL_PAGE && !isOver(before)) return null;
    const most = safe ?? 1;
    const limit = tooLarge ? most : SMALL_PAGE;
    const fixes = [pageBy(limit)];
    const { after } = trial(subject, fixes);
    if (after.tokens >= before.tokens && before.overLimit === 0) return null;

    const paging = `${plural(limit, "item")} by default and a cursor for the rest`;
    return {
      title: isPaged ? "Lower the page size" : "Page the list",
      evidence: [
        `The list${list.path && ` at ${list.path}`} has ${formatCount(list.meanItems)} items on average and up to ${formatCount(list.maxItems)}. ${sizes(before)}.`,
        safe === null
          ? "Even a page of one item passes 10k tokens."
          : `A page of ${plural(safe, "item")} keeps ${figure === "p95" ? "p95" : "every result"} under 10k tokens.`,
        `With pages of ${plural(limit, "item")}, ${outcome(after)}`,
        ...(trim ? [trim.evidence] : []),
      ],
      fields: trim?.fields ?? [],
      summary: trim
        ? `Drop the heavy fields first, and then ${trim.next}. If they must stay, return ${paging}. The saving is for that paging alone, and allows for ${DEFAULT_FOLLOW_UPS} further pages a call.`
        : `Return ${paging}. The saving allows for ${DEFAULT_FOLLOW_UPS} further pages a call.`,
      snippet: ts(
        `// In the input schema: limit (default ${limit}, at most ${most}) and cursor.`,
        `const all = ${listExpression(survey)};`,
        "const start = Number(args.cursor ?? 0);",
        `const end = start + Math.min(args.limit ?? ${limit}, ${most});`,
        "const items = all.slice(start, end);",
        "const next_cursor = end < all.length ? String(end) : undefined;",
        returnText("JSON.stringify({ items, next_cursor })"),
      ),
      lossy: false,
      fixes,
    };
  },
};

/** The safe page once the items' heavy fields have gone. Null if they have none. */
function trimming(subject: Subject, figure: "p95" | "max") {
  const { survey } = subject;
  const { kept, dropped } = leanFields(survey);
  if (kept.length === 0 || shareOf(subject, dropped) < 0.2) return null;
  const fields: Fix = { fix: "fields", keep: kept.map((field) => insideItem(survey, field)) };
  const limit = safePageSize(subject, [fields], figure) ?? 1;
  const fitsWhole = limit >= Math.round(survey.list?.maxItems ?? 0);
  const { after } = trial(subject, [fields, pageBy(limit)]);
  const page = fitsWhole ? `all ${plural(limit, "item")} in one page` : `pages of ${plural(limit, "item")}`;
  return {
    fitsWhole,
    fields: fieldsAtFault(subject, dropped),
    next: `return ${page}`,
    evidence: `The items themselves are heavy. Drop ${nameFields(subject, dropped)}. Without them, and with ${page}, ${outcome(after)}`,
  };
}

/** Lines of text have no items to simulate a page on, so the page is a length. */
function markdownList(results: Results): Advice | null {
  const { subject } = results;
  const rows = subject.survey.root.children.filter(({ path }) => /^\((list items|table rows)\)$/.test(path));
  if (shareOf(subject, rows) < 0.7) return null;
  const count = rows.reduce((sum, { count }) => sum + count, 0);
  return {
    title: "Page the list",
    ...capAdvice(results, WARNING_TOKENS, [
      `The text is a Markdown list or table of ${plural(Math.round(count), "line")} on average.`,
    ]),
  };
}

function pageBy(limit: number): Fix {
  return { fix: "page", limit, follow_ups: DEFAULT_FOLLOW_UPS };
}

function isOver({ overLimit, max }: Totals): boolean {
  return overLimit > 0 || max > LIMIT_TOKENS;
}

function sizes({ p95, max }: Totals): string {
  return `p95 is ${formatTokens(p95)} tokens and the largest result ${formatTokens(max)}`;
}

function outcome(after: Totals): string {
  return `${sizes(after)}. That ${isOver(after) ? "does not get" : "gets"} every result under the limit.`;
}
