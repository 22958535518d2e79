import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client";
import { describe, expect, onTestFinished, test } from "vitest";
import { packagePath } from "@/cli/package-path";
import { expectExactTools, randomEvents } from "../support/exact";
import { run } from "../support/processes";
import { findProgram } from "../support/programs";
import { startReceiver } from "../support/receiver";
import { scratchPath } from "../support/scratch";
import {
  answerOf,
  ask,
  DAYS,
  type Events,
  expectStored,
  type Server,
  serve,
  startLoad,
  until,
} from "./support";

const PRLIMIT = findProgram(["prlimit"]);
// File permissions bind root only once it has given up its capabilities.
const IS_ROOT = process.getuid?.() === 0;
const SETPRIV = IS_ROOT ? findProgram(["setpriv"]) : undefined;
const through = SETPRIV ? [SETPRIV, "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];

const first = randomEvents(1, 3000, DAYS);
const second = randomEvents(2, 3000, DAYS);
const post = (server: Server, events: Events) =>
  ask(server, "POST /api/v1/events", {}, JSON.stringify(events));
const health = async (server: Server) => (await ask(server, "GET /healthz")).status;
const toolsIn = async (db: string) =>
  JSON.parse((await run(["report", "--db", db, "--format", "json"])).stdout).tools;

function writeEvents(events: Events): string {
  const file = scratchPath("events.jsonl");
  writeFileSync(file, events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  return file;
}

async function databaseOf(events: Events): Promise<string> {
  const db = scratchPath("toolweight.db");
  expect((await run(["import", writeEvents(events), "--db", db])).code).toBe(0);
  return db;
}

/** With `first` stored, the server must turn `second` away and still read; after `repair`, it must take it. */
async function expectOutage(server: Server, cause: RegExp, repair: () => unknown) {
  const refusal = {
    status: 503,
    headers: { "retry-after": "1" },
    json: { error: expect.stringMatching(cause) },
  };
  expect(await post(server, second)).toMatchObject(refusal);
  const [own, strangers] = await Promise.all([
    ask(server, "GET /healthz"),
    ask(server, "GET /healthz", { via: "proxy" }),
  ]);
  expect(own).toMatchObject(refusal);
  expect(strangers).toMatchObject({ status: 503, body: expect.not.stringContaining(server.db) });
  expectExactTools((await server.get("/api/v1/tools")).tools, first);
  await repair();
  await until(() => health(server)).toBe(200);
  expect((await post(server, [...first, ...second])).json).toMatchObject({
    accepted: 3000,
    duplicates: 3000,
  });
  await expectStored(server, [...first, ...second]);
}

test.skipIf(!PRLIMIT)("a full disk", async () => {
  const server = await serve();
  await post(server, first);
  await server.get("/api/v1/tools");
  const limit = (bytes: unknown) =>
    execFileSync(PRLIMIT!, ["--pid", `${server.child.pid}`, `--fsize=${bytes}:`]);
  limit(statSync(`${server.db}-wal`).size + 40_000);
  await expectOutage(server, /disk/, () => limit("unlimited"));
});

test("a locked database", async () => {
  const server = await serve();
  await post(server, first);
  const other = createClient({ url: pathToFileURL(server.db).href, timeout: 30_000 });
  onTestFinished(() => other.close());
  const lock = await other.transaction("write");
  await expectOutage(server, /locked by another program/, () => lock.rollback());
});

describe.skipIf(IS_ROOT && !SETPRIV)("a read-only file", () => {
  function protect(db: string, folderToo: boolean) {
    const folder = dirname(db);
    const set = (fileMode: number, folderMode: number) => {
      for (const name of readdirSync(folder)) chmodSync(join(folder, name), fileMode);
      chmodSync(folder, folderMode);
    };
    set(0o444, folderToo ? 0o555 : 0o755);
    onTestFinished(() => set(0o644, 0o755));
    return () => set(0o644, 0o755);
  }

  test.for([true, false])(
    "is served, and written again once it can be (its folder too: %s)",
    async (folderToo) => {
      const db = await databaseOf(first);
      const release = protect(db, folderToo);
      await expectOutage(await serve({ db, through }), /read-only/, release);
    },
  );

  test.for([true, false])("is reported on, checked and backed up (its folder too: %s)", async (folderToo) => {
    const db = await databaseOf(first);
    protect(db, folderToo);
    const before = readdirSync(dirname(db));
    const command = (...args: string[]) => run([...args, "--db", db], { through });
    const [report, check, backup, write] = await Promise.all([
      command("report", "--format", "json"),
      command("check", "--max-p95-bytes", "10"),
      command("backup", scratchPath("backup.db")),
      command("import", writeEvents(second)),
    ]);
    expectExactTools(JSON.parse(report.stdout).tools, first);
    expect([check.code, backup.code]).toEqual([1, 0]);
    expect(write).toMatchObject({ code: 2, stderr: expect.stringContaining("read-only") });
    expect(readdirSync(dirname(db))).toEqual(before);
  });

  test("is read with the events that a killed server left in its log", async () => {
    const server = await serve();
    await post(server, first);
    await server.stop("SIGKILL");
    protect(server.db, true);
    const report = await run(["report", "--db", server.db, "--format", "json"], { through });
    expectExactTools(JSON.parse(report.stdout).tools, first);
    await expect(serve({ db: server.db, through })).rejects.toThrow("read-only");
  });
});

describe("a crashed worker", () => {
  async function serveFragile() {
    const folder = dirname(scratchPath("orders"));
    const preload = JSON.stringify(packagePath("test/server/crash-worker.cjs"));
    const server = await serve({ env: { NODE_OPTIONS: `--require ${preload}`, CRASH_FOLDER: folder } });
    const doom = (name: string) => {
      writeFileSync(join(folder, name), "");
      return () => until(() => existsSync(join(folder, name))).toBe(false);
    };
    return { server, doom };
  }

  test("the writer gives up its lock, and nothing is lost or doubled", async () => {
    const { server, doom } = await serveFragile();
    doom("writer");
    expect(await post(server, first)).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
    const load = startLoad(() => server.url);
    for (let crashes = 0; crashes < 3; crashes++) {
      await load.progress(5);
      await doom("writer")();
    }
    await expectStored(server, await load.stop());
    expect(await health(server)).toBe(200);
  });

  test("the reader comes back unasked, and alerts go on", async () => {
    const { server, doom } = await serveFragile();
    const { url, requests } = await startReceiver();
    await server.post("/api/v1/admin/alerts/channels", { kind: "webhook", name: "ops", url });
    await doom("reader")();
    await server.post("/api/v1/events", { tool: "list", res_tokens: 12_000 });
    await until(() => requests.length).toBe(1);
  });
});

test("SIGTERM, even twice, lets a request finish and leaves one whole file", async () => {
  const server = await serve();
  const body = JSON.stringify(first);
  const slow = request(`${server.url}/api/v1/events`, {
    method: "POST",
    headers: { expect: "100-continue" },
  });
  await once(slow, "continue");
  slow.write(body.slice(0, 1000));
  const stopped = server.stop();
  await until(() => health(server).catch(() => "closed")).toBe("closed");
  server.child.kill("SIGTERM");
  const [response] = await once(slow.end(body.slice(1000)), "response");
  expect((await answerOf(response)).json.accepted).toBe(3000);
  expect(await stopped).toBe(0);

  const moved = scratchPath("moved.db");
  writeFileSync(moved, readFileSync(server.db));
  expectExactTools(await toolsIn(moved), first);
});

test("a damaged, foreign or newer file is refused and left as it is", async () => {
  const sound = readFileSync(await databaseOf(first));
  const fileOf = (bytes: Uint8Array | string) => {
    const file = scratchPath("refused.db");
    writeFileSync(file, bytes);
    return file;
  };
  const changed = async (bytes: Uint8Array | string, statement: string) => {
    const file = fileOf(bytes);
    const client = createClient({ url: pathToFileURL(file).href });
    await client.executeMultiple(`${statement}; pragma wal_checkpoint(truncate)`);
    client.close();
    return fileOf(readFileSync(file));
  };
  for (const [db, remedy] of [
    [fileOf("These are someone's notes.\n".repeat(100)), "Restore a backup"],
    [fileOf(sound.subarray(0, sound.length / 2)), "Restore a backup"],
    [fileOf(Buffer.from(sound).fill(0xff, sound.length - 5 * 16_384)), "Restore a backup"],
    [await changed("", "create table orders (id)"), "another program's tables"],
    [await changed(sound, "insert into toolweight_migrations values (9e12)"), "Upgrade Toolweight"],
  ] as const) {
    const before = readFileSync(db);
    await expect(serve({ db })).rejects.toThrow(remedy);
    expect(await run(["report", "--db", db])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(remedy),
    });
    expect(readFileSync(db).equals(before)).toBe(true);
  }
});

test("two imports and the server write at once, and a backup taken meanwhile restores", async () => {
  const imported = [randomEvents(3, 40_000, DAYS), randomEvents(4, 40_000, DAYS)];
  const files = imported.map(writeEvents);
  const server = await serve();
  const load = startLoad(() => server.url, { sizes: [1, 50] });
  await load.progress(20);
  const before = load.counts.batches;
  const imports = await Promise.all(files.map((file) => run(["import", file, "--db", server.db])));
  expect(imports).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(load.counts.batches).toBeGreaterThan(before);

  const backup = scratchPath("it's a backup.db");
  const callsIn = (tools: any[]) => tools.reduce((sum, { calls }) => sum + calls, 0);
  const atLeast = callsIn((await server.get("/api/v1/tools")).tools);
  expect((await run(["backup", backup, "--db", server.db])).code).toBe(0);
  expect((await run(["backup", backup, "--db", server.db])).stderr).toContain("exists already");
  const events = [...(await load.stop()), ...imported.flat()];
  await expectStored(server, events);

  // The backup is consistent if sending everything again fills exactly what it lacks.
  const restored = await serve({ db: backup });
  const held = callsIn((await restored.get("/api/v1/tools")).tools);
  expect(held).toBeGreaterThanOrEqual(atLeast);
  let duplicates = 0;
  for (let at = 0; at < events.length; at += 20_000)
    duplicates += (await post(restored, events.slice(at, at + 20_000))).json.duplicates;
  expect(duplicates).toBe(held);
  await expectStored(restored, events);
});
