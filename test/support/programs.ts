import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Finds a program that a suite needs. Without it the suite is skipped loudly, and fails when CI is true. */
export function findProgram(names: string[], folders: string[] = []): string | undefined {
  const places = [...(process.env.PATH ?? "").split(delimiter), ...folders];
  const found = names.flatMap((name) => places.map((folder) => join(folder, name))).find(existsSync);
  if (found) return found;
  if (process.env.CI === "true") throw new Error(`${names[0]} is not installed, and CI skips no suite.`);
  process.stderr.write(`\n*** SKIPPED: this suite needs ${names[0]}, which is not installed. ***\n\n`);
  return undefined;
}
