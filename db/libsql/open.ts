import { join } from "node:path";
import type { Transaction } from "@libsql/client";
import { type SQL, sql } from "drizzle-orm";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import type { Store, WriteTx } from "@/lib/store/store";
import { describeLocation, filePathOf } from "../location";
import { migrate, pendingMigrations } from "../migrate";
import type { OpenOptions } from "../open-store";
import { statementsOn } from "../statements";
import type { Database } from "./database";
import { explainFailure } from "./failures";
import { fileDatabase } from "./file";
import { remoteParts } from "./remote-parts";
import * as tables from "./schema";

const TABLE_NAMES = sql`select name from sqlite_master where type = 'table' and name not like 'sqlite_%' and name not like 'libsql_%'`;
const dialect = new SQLiteAsyncDialect();

/** Opens a libSQL file, `:memory:`, or a remote database. */
export async function openLibsql(location: string, options: OpenOptions): Promise<Store> {
  const path = filePathOf(location);
  const isRemote = path === null && location !== ":memory:";
  const explain = (error: unknown): never => {
    throw explainFailure(error, describeLocation(location));
  };
  const database = await connect(location, path, options).catch(explain);
  const { read, write, sizeBytes, saveAs } = database;

  function statements(tx: Transaction): WriteTx {
    const rows = rowsOf(tx);
    const usual = statementsOn({ tables, rows, entries: (json) => sql`json_each(${json})` });
    return isRemote ? { ...usual, parts: remoteParts(rows) } : usual;
  }

  return {
    read: (work) => read((tx) => work(statements(tx))).catch(explain),
    write: (work) => write((tx) => work(statements(tx))).catch(explain),
    sizeBytes: async () => sizeBytes?.().catch(explain) ?? null,
    saveAs: saveAs && ((file) => saveAs(file).catch(explain)),
    close: () => database.close({ untouched: false }),
  };
}

async function connect(location: string, path: string | null, options: OpenOptions): Promise<Database> {
  // The client for URLs brings HTTP and WebSocket code, which a file need not wait for.
  const database = path
    ? fileDatabase(path, options)
    : (await import("./database")).urlDatabase(location, options.authToken);
  const folder = join(options.migrations, "libsql");
  try {
    const pending = await database.read((tx) => pendingMigrations(rowsOf(tx), TABLE_NAMES, folder));
    await database.prepare?.();
    if (pending.length > 0) await database.write((tx) => migrate(rowsOf(tx), TABLE_NAMES, folder));
    return database;
  } catch (error) {
    await database.close({ untouched: true });
    throw error;
  }
}

function rowsOf(tx: Transaction) {
  return async <Row>(statement: SQL): Promise<Row[]> => {
    const query = dialect.sqlToQuery(statement);
    return (await tx.execute({ sql: query.sql, args: query.params as string[] })).rows as Row[];
  };
}
