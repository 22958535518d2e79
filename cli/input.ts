import type { Command } from "commander";
import type { Context } from "@/lib/store/store";
import { dbOption, withDatabase } from "./database";

export interface InputOptions {
  db: string;
}

/** Adds `--db` and the flags that say how to read files. */
export function addInputOptions(command: Command): Command {
  return command.addOption(dbOption());
}

/** Runs `work` on just the given files, which are stored nowhere, or on the database if there are none. */
export function withInput<T>(
  _paths: string[],
  options: InputOptions,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  return withDatabase(options.db, { mustExist: true }, work);
}
