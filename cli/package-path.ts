import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A path inside this package, wherever it is installed and whichever bundle asks. */
export function packagePath(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("toolweight/package.json")), path);
}
