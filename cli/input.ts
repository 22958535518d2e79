import { type Command, Option } from "commander";
import { databaseDestination } from "@/ingest/pipeline/destinations";
import { parseColumnMap, parseReadOptions } from "@/ingest/pipeline/read-options";
import { UserError } from "@/lib/errors";
import { describeOmissions, describeProblemAt } from "@/lib/imports/describe";
import {
  type ColumnMap,
  DATE_ORDERS,
  DECIMAL_MARKS,
  NO_COUNTS,
  type ReadOptions,
} from "@/lib/imports/import";
import { printable } from "@/lib/report/text";
import type { Context } from "@/lib/store/store";
import { dbOption, withDatabase, withScratchDatabase } from "./database";
import { createDisplay } from "./import-display";
import { importName, importPaths } from "./run-import";

export interface InputOptions extends ReadOptions {
  db: string;
}

/** Adds `--db` and the flags that say how to read files. */
export function addInputOptions(command: Command): Command {
  return command
    .addOption(dbOption())
    .option("--server-name <name>", "The server that the calls in the files belong to")
    .option(
      "--map <field=column>",
      "The column of a table that holds a field, such as tool=Operation; repeatable",
      (text, map?: ColumnMap) => ({ ...map, ...parseColumnMap(text) }),
    )
    .addOption(new Option("--date-order <order>", "How to read 03/04/2026").choices(DATE_ORDERS))
    .addOption(new Option("--decimal <mark>", "The decimal mark in a table").choices(DECIMAL_MARKS))
    .option("--input-tz <zone>", "The time zone of a table's times that name none (default: UTC)");
}

/** Runs `work` on just the given files, which are stored nowhere, or on the database if there are none. */
export function withInput<T>(
  paths: string[],
  options: InputOptions,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  if (paths.length === 0) return withDatabase(options.db, { mustExist: true }, work);
  return withScratchDatabase(async (context) => {
    await loadFiles(context, paths, options);
    return work(context);
  });
}

/** Reads files into a database, and refuses to go on with figures that would miss a whole file. */
export async function loadFiles(context: Context, paths: string[], options: ReadOptions): Promise<void> {
  const display = createDisplay();
  const destination = await databaseDestination(context, importName(paths));
  const result = await importPaths(paths, destination, parseReadOptions(options), {
    observer: { ...display, failure: undefined },
  }).finally(display.clear);
  if (result.failures.length > 0)
    throw new UserError(
      result.failures.map((failure) => printable(describeProblemAt(failure))).join("\nerror: "),
    );
  const omissions = describeOmissions({
    ...NO_COUNTS,
    rejected: result.rejected,
    unrelated: result.unrelated,
  });
  if (omissions.length > 0) console.error(`${omissions.join("; ")}.`);
}
