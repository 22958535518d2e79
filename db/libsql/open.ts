import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import {
  type Client,
  createClient,
  type InStatement,
  type Transaction,
  type TransactionMode,
} from "@libsql/client";
import { type SQL, sql } from "drizzle-orm";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import pLimit from "p-limit";
import { UserError } from "@/lib/errors";
import type { Store, WriteTx } from "@/lib/store/store";
import { filePathOf } from "../location";
import { migrate, pendingMigrations } from "../migrate";
import type { OpenOptions } from "../open-store";
import { statementsOn } from "../statements";
import { explainFailure, isBusy } from "./failures";
import * as tables from "./schema";

const LOCK_WAIT_MS = 5000;
const TABLE_NAMES = sql`select name from sqlite_master where type = 'table' and name not like 'sqlite_%' and name not like 'libsql_%'`;
const dialect = new SQLiteAsyncDialect();

/** Opens a libSQL file, `:memory:`, or a remote database. Only a file gets pragmas. */
export async function openLibsql(location: string, options: OpenOptions): Promise<Store> {
  const path = filePathOf(location);
  // One connection, used by one transaction at a time: a local one blocks its thread anyway, and keeps its pragmas.
  const oneAtATime = pLimit(1);
  let client: Client | undefined;

  async function connect(): Promise<Client> {
    if (path && !options.mustExist) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const url = path ? pathToFileURL(path).href : location;
    const opened = createClient({
      url,
      authToken: path ? undefined : options.authToken,
      concurrency: path ? 1 : undefined,
    });
    if (path)
      await whenFree(() =>
        opened.execute(`pragma synchronous = ${options.durable === false ? "off" : "full"}`),
      );
    return opened;
  }

  function transact<T>(mode: TransactionMode, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return oneAtATime(async () => {
      try {
        client ??= await connect();
        const tx = await begin(client, mode);
        try {
          const result = await work(tx);
          await tx.commit();
          return result;
        } finally {
          tx.close();
        }
      } catch (error) {
        const failure = explainFailure(error, path ?? "The database");
        // A connection remembers that its file was read-only or gone, so the next attempt opens a new one.
        if (path && failure !== error) disconnect();
        throw failure;
      }
    });
  }

  function outsideTransaction(statement: InStatement): Promise<void> {
    return oneAtATime(async () => {
      client ??= await connect();
      await client.execute(statement).catch((error) => {
        throw explainFailure(error, path ?? "The database");
      });
    });
  }

  function disconnect(): void {
    client?.close();
    client = undefined;
  }

  if (path && options.mustExist && !existsSync(path)) {
    throw new UserError(
      `There is no database at ${path}. Name files to read, run \`toolweight import\` first, or check --db.`,
    );
  }
  try {
    const folder = join(options.migrations, "libsql");
    const pending = await transact("read", (tx) =>
      whenFree(() => pendingMigrations(rowsOf(tx), TABLE_NAMES, folder)),
    );
    // Large pages suit blocks. The size is fixed when the file is first written; on an existing file both are no-ops.
    if (path)
      await whenFree(async () =>
        client?.executeMultiple("pragma page_size = 16384; pragma journal_mode = wal"),
      );
    if (pending.length > 0) await transact("write", (tx) => migrate(rowsOf(tx), TABLE_NAMES, folder));
  } catch (error) {
    disconnect();
    throw explainFailure(error, path ?? "The database");
  }

  const statements = (tx: Transaction): WriteTx =>
    statementsOn({ tables, rows: rowsOf(tx), entries: (json) => sql`json_each(${json})` });

  return {
    read: (work) => transact("read", (tx) => work(statements(tx))),
    write: (work) => transact("write", (tx) => work(statements(tx))),
    sizeBytes: async () => {
      if (!path) return null;
      const size = sql`select page_count * page_size as bytes from pragma_page_count, pragma_page_size`;
      return (await transact("read", (tx) => rowsOf(tx)<{ bytes: number }>(size)))[0]?.bytes ?? null;
    },
    saveAs: path === null ? undefined : (file) => outsideTransaction({ sql: "vacuum into ?", args: [file] }),
    async close() {
      // The driver closes a file only when its statements are collected, too late to fold the log back into it.
      if (path && client) await outsideTransaction("pragma wal_checkpoint(truncate)").catch(() => {});
      await oneAtATime(disconnect);
    },
  };
}

function begin(client: Client, mode: TransactionMode): Promise<Transaction> {
  if (mode !== "write" || client.protocol !== "file") return whenFree(() => client.transaction(mode));
  // The driver never resets a prepared BEGIN that found the file locked, and the next COMMIT would fail on it.
  return whenFree(async () => {
    const tx = await client.transaction("deferred");
    await tx.executeMultiple("rollback; begin immediate").catch((error) => {
      tx.close();
      throw error;
    });
    return tx;
  });
}

/** Waits for another process's lock without blocking the thread, as SQLite's own busy timeout would. */
async function whenFree<T>(attempt: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      await sleep(1);
    }
  }
}

function rowsOf(tx: Transaction) {
  return async <Row>(statement: SQL): Promise<Row[]> => {
    const query = dialect.sqlToQuery(statement);
    return (await tx.execute({ sql: query.sql, args: query.params as string[] })).rows as Row[];
  };
}
