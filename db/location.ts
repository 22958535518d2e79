import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export function isPostgres(location: string): boolean {
  return /^postgres(ql)?:\/\//i.test(location);
}

/** The file that `--db` names, or null for a URL and for `:memory:`. */
export function filePathOf(location: string): string | null {
  if (location.startsWith("file://")) return fileURLToPath(location);
  if (location === ":memory:" || /^[a-z]{2,}:\/\//i.test(location)) return null;
  return resolve(location.replace(/^file:/, ""));
}

/** The location as it may be printed: a URL loses its password and token. */
export function describeLocation(location: string): string {
  return filePathOf(location) ?? location.replace(/\/\/.*@/, "//").replace(/\?.*/, "");
}
