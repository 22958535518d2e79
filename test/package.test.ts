import { once } from "node:events";
import {
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { basename, join, relative } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import spawn from "cross-spawn";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "@/cli/package-path";
import { run, startServer } from "./support/processes";
import { findProgram } from "./support/programs";
import { scratchPath } from "./support/scratch";

const GIT = findProgram(["git"]);
const CHECKOUT = packagePath(".");
const INSTALL_MS = 900_000;
const NATIVE_MAGIC = ["7f454c46", "cffaedfe", "cafebabe", "4d5a9000"];

async function shell(cwd: string, program: string, ...args: string[]): Promise<string> {
  // The test runner's NODE_ENV is not a user's.
  const child = spawn(program, args, { cwd, env: { ...process.env, NODE_ENV: undefined as never } });
  onTestFinished(() => void child.kill());
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout!),
    text(child.stderr!),
    once(child, "exit"),
  ]);
  expect(code, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Packing builds anew, which would pull `dist` and `web` from under the other tests. So it happens in a copy. */
function copyCheckout(without: string[]): string {
  const copy = scratchPath("source");
  const filter = (path: string) => basename(path) !== ".git" && !without.includes(relative(CHECKOUT, path));
  cpSync(CHECKOUT, copy, { recursive: true, filter });
  return copy;
}
const INSTALLED = ["node_modules", join("bench", "node_modules"), ".next"];

async function install(spec: string): Promise<string> {
  const project = scratchPath("project");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  await shell(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", spec);
  return project;
}

/** A server of the official SDK that gets one call, and ends by itself once the hook has sent it. */
function instrumented(load: string, name: string, url: string): string {
  return `${load}
    import("node:module").then(async ({ createRequire }) => {
      const sdk = (path) => createRequire(${JSON.stringify(packagePath("package.json"))})("@modelcontextprotocol/sdk/" + path);
      const server = new (sdk("server/mcp.js").McpServer)({ name: "${name}", version: "1" });
      server.registerTool("ping", {}, () => ({ content: [] }));
      instrument(server, { url: "${url}" });
      const client = new (sdk("client/index.js").Client)({ name: "test", version: "1" });
      const [near, far] = sdk("inMemory.js").InMemoryTransport.createLinkedPair();
      await server.connect(far);
      await client.connect(near);
      await client.callTool({ name: "ping" });
    });`;
}

async function expectMainJob(project: string) {
  expect(await shell(project, "npm", "exec", "--no", "--", "toolweight", "--version")).toMatch(
    /^\d+\.\d+\.\d+/,
  );
  const cli = join(project, "node_modules/toolweight/dist/cli/main.js");
  const server = await startServer({ cli });
  onTestFinished(async () => void (await server.stop()));

  const result = { content: [{ type: "text", text: "hello world" }] };
  const input = JSON.stringify({ server: "shop", tool: "list_orders", model: "gpt-5.5", result });
  expect(await run(["import", "-", "--db", server.db], { cli, input })).toMatchObject({ code: 0 });
  for (const [file, load] of [
    ["esm.mjs", 'import { instrument } from "toolweight/sdk";'],
    ["cjs.cjs", 'const { instrument } = require("toolweight/sdk");'],
  ] as const) {
    writeFileSync(join(project, file), instrumented(load, file, server.url));
    await shell(project, process.execPath, file);
  }
  expect((await server.get("/api/v1/tools")).tools).toMatchObject([
    { tool: "list_orders", res_bytes: { p95: JSON.stringify(result).length }, tokens: { p95: 2 } },
    { tool: "ping", calls: 1 },
    { tool: "ping", calls: 1 },
  ]);

  for (const path of ["/", "/tools/shop/list_orders"]) {
    const page = await (await fetch(server.url + path)).text();
    expect(page).toContain("list_orders");
    const assets = new Set(
      [...page.matchAll(/<(?:script|link)[^>]* (?:src|href)="([^"]+)"/g)].map(([, url]) => url!),
    );
    expect([...assets].join()).toMatch(/\.css.*\.js|\.js.*\.css/);
    for (const asset of assets) {
      expect(asset).toMatch(/^\/[^/]/);
      expect((await fetch(server.url + asset, { method: "HEAD" })).status, asset).toBe(200);
    }
  }
  expect((await run(["report", "--db", server.db], { cli })).stdout).toContain("list_orders");
  expect(server.output()).not.toMatch(/error/i);
}

test("the tarball runs outside the checkout, and holds nothing tied to this machine", {
  timeout: INSTALL_MS,
}, async () => {
  const source = copyCheckout(INSTALLED);
  const manifest = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
  writeFileSync(join(source, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ filename }] = JSON.parse(await shell(source, "npm", "pack", "--json"));
  const project = await install(join(source, filename));
  await expectMainJob(project);

  const installed = join(project, "node_modules/toolweight");
  const files = readdirSync(installed, { recursive: true, encoding: "utf8" }).filter((file) =>
    lstatSync(join(installed, file)).isFile(),
  );
  expect(files).toContain(join("docs", "findings.md"));
  const holding = (test: (bytes: Buffer) => boolean) =>
    files.filter((file) => test(readFileSync(join(installed, file))));
  expect(holding((bytes) => NATIVE_MAGIC.includes(bytes.toString("hex", 0, 4)))).toEqual([]);
  // Next notes the folder of its build here. The install from git, whose build folder is gone, shows that it is not used.
  const namingCheckout = holding(
    (bytes) => bytes.includes(`"${realpathSync(CHECKOUT)}"`) || bytes.includes(`"${realpathSync(CHECKOUT)}/`),
  );
  expect(namingCheckout.filter((file) => !file.includes("required-server-files"))).toEqual([]);
});

test.skipIf(!GIT)("an install from a git URL builds itself and runs", { timeout: INSTALL_MS }, async () => {
  const source = copyCheckout([...INSTALLED, "dist", "web"]);
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Test"]])
    await shell(source, GIT!, ...args);
  await expectMainJob(await install(`git+${pathToFileURL(source)}`));
});
