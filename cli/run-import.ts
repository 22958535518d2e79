import { resolve } from "node:path";
import { STANDARD_INPUT } from "@/ingest/files/list-files";
import { importFiles, planFiles, readHere } from "@/ingest/pipeline/import-paths";
import { type Destination, type Observer, startImport } from "@/ingest/pipeline/import-run";
import type { ImportResult, ReadOptions } from "@/lib/imports/import";

export function importName(paths: string[]): string {
  const names = paths.map((path) => (path === STANDARD_INPUT ? "standard input" : resolve(path)));
  return names.length > 3 ? `${names.slice(0, 2).join(", ")} and ${names.length - 2} more` : names.join(", ");
}

export async function importPaths(
  paths: string[],
  destination: Destination,
  options: ReadOptions,
  observer?: Observer,
): Promise<ImportResult> {
  const run = startImport(destination, options, observer);
  try {
    await importFiles(await planFiles(paths, options, run, destination.ledger), run, [readHere]);
  } catch (error) {
    await run.finish("interrupted");
    throw error;
  }
  return run.finish("done");
}
