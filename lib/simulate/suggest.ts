import type { PathStats } from "./path-stats";
import { marked, type Survey } from "./survey";

/** Which fields the model uses cannot be seen from outside. These are the likely ones, by their names and kinds. */

const HANDLE = /^(number|key|slug|identifier|path)$/i;
const ID = /^(_?id|uuid|sha)$/i;
const NAME = /^(login|username|name|title|display_?name|label|subject|summary|message)$/i;
const STATE = /^(state|status|type|kind|severity|priority|(updated|created)(_?at)?|date)$/i;
/** A second form of what other fields say, or the server's own business. */
const BY_PRODUCT = /^_?(raw|debug)(_|$)|._html$/i;

/** Text of this many bytes an item is a body, which a list need not carry. */
const LONG_TEXT_BYTES = 200;
const CONCISE_FIELDS = 8;

export function jsonFields(stats: PathStats): PathStats[] {
  return stats.children.filter(({ kind }) => kind !== "text" && kind !== "overhead");
}

/** The field that the next call names an item by. It stays, however opaque it is. */
export function handleOf(item: PathStats): PathStats | undefined {
  const values = item.children.filter(({ kind, marks }) => kind === "value" && !marks.includes("empty"));
  return values.find(({ name }) => HANDLE.test(name)) ?? values.find(({ name }) => ID.test(name));
}

function nameOf(stats: PathStats): PathStats | undefined {
  const names = stats.children.filter(
    ({ name, kind, marks }) => kind === "value" && NAME.test(name) && !marks.includes("empty"),
  );
  return names.sort((a, b) => a.tokens - b.tokens)[0];
}

export function opaqueFields(survey: Survey): PathStats[] {
  const handle = handleOf(survey.item);
  // A list of nothing but URLs or ids is the answer itself.
  return marked(survey, "url", "opaque-id").filter((stats) => stats !== handle && stats !== survey.item);
}

/** A path as the `fields` fix takes it: inside an item of the main list. */
export function insideItem({ item }: Survey, { path }: PathStats): string {
  return path.slice(item.path.length).replace(/^(\[\])*\.?/, "");
}

function isLongText(stats: PathStats): boolean {
  return stats.children.length === 0 && stats.bytes >= LONG_TEXT_BYTES * stats.count;
}

/** A filtered list has one state throughout, and the model still needs to know which. */
function isIdle({ name, marks }: PathStats): boolean {
  return marks.some((mark) => mark !== "constant" || !/^(state|status|updated_?at)$/i.test(name));
}

/** An item's fields, divided into those to keep and those that are likely dead weight. */
export function leanFields(survey: Survey): { kept: PathStats[]; dropped: PathStats[] } {
  const { item } = survey;
  const handle = handleOf(item);
  const isList = item.kind === "list" && (survey.list?.maxItems ?? 0) >= 3;
  const kept: PathStats[] = [];
  const dropped: PathStats[] = [];
  const divide = (parent: PathStats) => {
    // A nested user or repository is known by its name.
    const name =
      parent !== item && parent.children.length >= 5 && parent.tokens < 0.9 * item.tokens
        ? nameOf(parent)
        : undefined;
    for (const field of jsonFields(parent)) {
      const isBody =
        ((isList && isLongText(field)) || BY_PRODUCT.test(field.name)) && field.tokens >= 0.25 * item.tokens;
      if (
        field === handle ||
        field === name ||
        (NAME.test(field.name) && field.kind === "value" && !name && !field.marks.includes("empty"))
      )
        kept.push(field);
      else if (name || isIdle(field) || isBody) dropped.push(field);
      else if (field.children.length > 0) divide(field);
      else kept.push(field);
    }
  };
  divide(item);
  return { kept, dropped: dropped.sort((a, b) => b.tokens - a.tokens) };
}

/** Enough to recognise an item and ask for it. */
export function conciseFields(survey: Survey): string[] {
  const handle = handleOf(survey.item);
  const depthOf = (stats: PathStats) => insideItem(survey, stats).split(".").length;
  const rankOf = (stats: PathStats) =>
    stats === handle ? 0 : depthOf(stats) + (NAME.test(stats.name) ? 0 : STATE.test(stats.name) ? 0.5 : 2);
  return leanFields(survey)
    .kept.filter((stats) => stats === handle || !isLongText(stats))
    .sort((a, b) => rankOf(a) - rankOf(b) || b.count - a.count)
    .slice(0, CONCISE_FIELDS)
    .map((stats) => insideItem(survey, stats));
}
