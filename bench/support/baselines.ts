import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { createClient } from "@libsql/client";
import { drizzle } from "drizzle-orm/libsql";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { packagePath } from "@/cli/package-path";
import { freePort } from "@/test/support/postgres";
import { scratchPath } from "@/test/support/scratch";
import { createEvents, type Event, type Shape, toJson, USUAL } from "./events";
import { requestRate } from "./load";

export const PLAIN_TABLE = `create table calls (id text primary key, ts bigint, server text, tool text, task text,
  req_bytes integer, res_bytes integer, duration_ms integer, is_error integer); create index by_tool on calls (tool, ts)`;

/** Events per second of `insert`, 1,000 rows a commit, into an empty table. */
export async function insertRate(
  insert: (rows: (Omit<Event, "is_error"> & { is_error: number })[]) => Promise<unknown>,
): Promise<number> {
  const next = createEvents(USUAL);
  const batches = Array.from({ length: 200 }, () =>
    Array.from({ length: 1000 }, next).map((event) => ({ ...event, is_error: Number(event.is_error) })),
  );
  const start = performance.now();
  for (const rows of batches) await insert(rows);
  return (batches.length * 1e6) / (performance.now() - start);
}

export async function drizzleRate(): Promise<number> {
  const [id, server, tool, task] = [text(), text(), text(), text()];
  const calls = sqliteTable("calls", {
    id,
    server,
    tool,
    task,
    ts: integer(),
    req_bytes: integer(),
    res_bytes: integer(),
    duration_ms: integer(),
    is_error: integer(),
  });
  const client = createClient({ url: `file:${scratchPath("baseline.db")}`, concurrency: 1 });
  await client.executeMultiple(`pragma journal_mode = wal; pragma synchronous = full; ${PLAIN_TABLE}`);
  const db = drizzle(client);
  return insertRate((rows) => db.insert(calls).values(rows)).finally(() => client.close());
}

/** Requests per second of a Next route handler that does nothing. */
export async function nextHandlerRate(): Promise<number> {
  const next = [packagePath("node_modules/next/dist/bin/next")];
  const folder = join(import.meta.dirname, "../next-baseline");
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
  execFileSync(process.execPath, [...next, "build", folder], { env, stdio: "pipe" });
  const port = await freePort();
  const child = spawn(process.execPath, [...next, "start", folder, "-H", "127.0.0.1", "-p", `${port}`], {
    env,
  });
  for await (const chunk of child.stdout.iterator({ destroyOnReturn: false }))
    if (`${chunk}`.includes("Ready")) break;
  const event = createEvents(USUAL);
  try {
    return await requestRate(`http://127.0.0.1:${port}/events`, () => toJson(event()));
  } finally {
    child.kill();
    await once(child, "exit");
  }
}

/** Writes a shape's events as the nine columns of `PLAIN_TABLE`. */
export async function writeCsv(shape: Shape, path: string): Promise<void> {
  const next = createEvents(shape);
  const line = (e: Event) =>
    `${e.id},${e.ts},${e.server},${e.tool},${e.task},${e.req_bytes},${e.res_bytes},${e.duration_ms},${Number(e.is_error)}\n`;
  const file = await open(path, "w");
  for (let written = 0; written < shape.calls; written += 1000)
    await file.write(Array.from({ length: 1000 }, () => line(next())).join(""));
  await file.close();
}

/** The leaderboard's answer in SQL. `percentiles` gives a dialect's exact p50, p95 and p99 of a column. */
export function leaderboardSql(
  { from, to }: { from: number; to: number },
  percentiles: (column: string) => string,
): string {
  const stats = ["res_bytes", "req_bytes", "tokens", "duration_ms"].map(
    (column) =>
      `${percentiles(column)} as ${column}, max(${column}) as ${column}_max, sum(${column}) as ${column}_sum`,
  );
  return `select server, tool, count(*) as calls, sum(is_error) as errors, count(*) filter (where tokens > 10000) as over_10k,
    count(*) filter (where tokens > 25000) as over_25k, ${stats.join(", ")} from calls where ts >= ${from} and ts < ${to} group by server, tool`;
}

/** DuckDB in memory, holding a shape's events. */
export async function loadDuckDb(shape: Shape) {
  const csv = scratchPath("calls.csv");
  await writeCsv(shape, csv);
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  await connection.run(`create table calls as select * exclude (id, task), ceil(res_bytes / 2.2)::integer as tokens from read_csv('${csv}', header = false,
    columns = {id: 'text', ts: 'bigint', server: 'text', tool: 'text', task: 'text', req_bytes: 'integer', res_bytes: 'integer', duration_ms: 'integer', is_error: 'integer'})`);
  return {
    leaderboard: async (window: { from: number; to: number }) =>
      (
        await connection.runAndReadAll(
          leaderboardSql(window, (column) => `quantile_disc(${column}, [0.5, 0.95, 0.99])`),
        )
      ).getRowObjectsJS(),
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

/** Throws unless the API's answer is the exact one: counts, sums and maxima equal, and percentiles within 1%. */
export function checkSameAnswer(tools: any[], exact: any[]): void {
  const rows = new Map(exact.map((row) => [row.tool, row]));
  for (const tool of tools) {
    const row = rows.get(tool.tool);
    const same = ["res_bytes", "req_bytes", "duration_ms"].every((name) => {
      const { p50, p95, p99, max, sum } = tool[name];
      const near = [p50, p95, p99].every(
        (value, index) => Math.abs(value - row[name][index]) <= row[name][index] * 0.01,
      );
      return near && max === Number(row[`${name}_max`]) && sum === Number(row[`${name}_sum`]);
    });
    if (!same || tool.calls !== Number(row.calls) || tools.length !== rows.size)
      throw new Error(`The answers differ for ${tool.tool}.`);
  }
}
