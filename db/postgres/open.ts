import { join } from "node:path";
import { type SQL, sql } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import pg from "pg";
import { messageOf, UserError } from "@/lib/errors";
import type { Store } from "@/lib/store/store";
import { describeLocation } from "../location";
import { migrate } from "../migrate";
import type { OpenOptions } from "../open-store";
import { type Connection, statementsOn } from "../statements";
import * as tables from "./schema";

const TABLE_NAMES = sql`select tablename as name from pg_tables where schemaname = current_schema()`;
const BEGIN_READ = "begin isolation level repeatable read read only";
// The lock makes writers take turns, as in SQLite. The timeouts free it from a replica that hangs while holding it.
const BEGIN_WRITE = `begin isolation level read committed; set local lock_timeout = '10s';
  set local idle_in_transaction_session_timeout = '60s'; select pg_advisory_xact_lock(4747)`;
/** SQLSTATE classes that mean a wrong statement, which is a bug here and not a fault of the database. */
const BUG = /^(22|23|42(?!501))/;
const dialect = new PgDialect();

export async function openPostgres(url: string, options: OpenOptions): Promise<Store> {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    max: 4,
    connectionTimeoutMillis: 5000,
    keepAlive: true,
    types,
  });
  // A lost connection also fails the statement that uses it, which is where it is reported.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));

  function explain(error: unknown): never {
    if (error instanceof pg.DatabaseError && BUG.test(error.code ?? "")) throw error;
    throw new UserError(
      `PostgreSQL at ${describeLocation(url)} is not usable: ${messageOf(error)}. Check it and the URL, then try again.`,
      503,
    );
  }

  async function transact<T>(begin: string, work: (rows: Connection["rows"]) => Promise<T>): Promise<T> {
    const client = await pool.connect().catch(explain);
    const rows = async <Row>(statement: SQL) => {
      const query = dialect.sqlToQuery(statement);
      return (await client.query(query.sql, query.params).catch(explain)).rows as Row[];
    };
    try {
      await rows(sql.raw(begin));
      const result = await work(rows);
      await rows(sql`commit`);
      client.release();
      return result;
    } catch (error) {
      // Closing the connection rolls back, whatever state it is in.
      client.release(true);
      throw error;
    }
  }

  try {
    await transact(BEGIN_WRITE, (rows) => migrate(rows, TABLE_NAMES, join(options.migrations, "postgres")));
  } catch (error) {
    await pool.end();
    throw error;
  }

  const statements = (rows: Connection["rows"]) =>
    statementsOn({ tables, rows, entries: (json) => sql`json_each_text(${json}::json)` });

  return {
    read: (work) => transact(BEGIN_READ, (rows) => work(statements(rows))),
    write: (work) => transact(BEGIN_WRITE, (rows) => work(statements(rows))),
    sizeBytes: async () => {
      const size = sql`select pg_database_size(current_database()) as bytes`;
      return (await transact(BEGIN_READ, (rows) => rows<{ bytes: number }>(size)))[0]?.bytes ?? null;
    },
    close: () => pool.end(),
  };
}
