import { ANY_KEY } from "@/lib/outline/outline";
import { type PathSet, pathSet } from "@/lib/simulate/paths";
import { allPaths, type Survey } from "@/lib/simulate/survey";
import type { Advice } from "./rule";

/** Code for a fix, in TypeScript and with the tool's own field names. */

export function ts(...lines: string[]): Advice["snippet"] {
  return { language: "ts", code: lines.join("\n") };
}

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

export function property(key: string): string {
  return IDENTIFIER.test(key) ? key : JSON.stringify(key);
}

function access(owner: string, key: string, optional: boolean): string {
  if (IDENTIFIER.test(key)) return `${owner}${optional ? "?" : ""}.${key}`;
  return `${owner}${optional ? "?." : ""}[${JSON.stringify(key)}]`;
}

/** The expression for a path, such as `data.statements[0].rows`. */
export function expression(path: string): string {
  return (path.match(/\[\]|[^.[\]]+/g) ?? []).reduce(
    (owner, step) =>
      step === "[]"
        ? `${owner}[0]`
        : step === ANY_KEY
          ? `Object.values(${owner})[0]`
          : access(owner, step, false),
    "result",
  );
}

export function listExpression({ list }: Survey): string {
  return expression(list?.path ?? "");
}

/** A function that keeps some paths of an item. */
export function projection(name: string, survey: Survey, keep: string[]): string {
  const lists = new Set(
    allPaths(survey.item)
      .filter(({ kind }) => kind === "list")
      .map(({ path }) => path.replaceAll("[]", "")),
  );
  const write = (owner: string, path: string, paths: PathSet, depth: number): string => {
    const any = paths.next.get(ANY_KEY);
    const inner = `v${depth}`;
    if (any && paths.next.size === 1) {
      const each = value(inner, `${path}.${ANY_KEY}`, any, depth);
      return each === inner
        ? owner
        : `Object.fromEntries(Object.entries(${owner}).map(([key, ${inner}]) => [key, ${each}]))`;
    }
    const margin = "  ".repeat(depth);
    const lines = Array.from(paths.next)
      .filter(([key]) => key !== ANY_KEY)
      .map(
        ([key, rest]) =>
          `${margin}  ${property(key)}: ${value(access(owner, key, depth > 0), path ? `${path}.${key}` : key, rest, depth)},`,
      );
    return `{\n${lines.join("\n")}\n${margin}}`;
  };
  const value = (owner: string, path: string, paths: PathSet, depth: number): string => {
    if (paths.whole) return owner;
    const inner = `v${depth + 1}`;
    return lists.has(path)
      ? `${owner}?.map((${inner}) => (${write(inner, path, paths, depth + 1)}))`
      : write(owner, path, paths, depth + 1);
  };
  return `const ${name} = (item) => (${write("item", survey.item.path.replaceAll("[]", ""), pathSet(keep), 0)});`;
}

/** The result with a function applied to each item of its main list, or to itself if it is one object. */
function applied(name: string, { item }: Survey): string {
  return item.kind === "list" ? `${expression(item.path)}.map(${name})` : `${name}(result)`;
}

export function returnText(text: string): string {
  return `return { content: [{ type: "text", text: ${text} }] };`;
}

/** Statements that put the items, once `name` has been applied to each, back into the result and return it. */
export function returnProjected(name: string, survey: Survey): string[] {
  const { item } = survey;
  if (item.kind !== "list" || item.path === "" || item.path.includes(ANY_KEY))
    return [returnText(`JSON.stringify(${applied(name, survey)})`)];
  return [`${expression(item.path)} = ${applied(name, survey)};`, returnText("JSON.stringify(result)")];
}
