import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startServer } from "../support/processes";
import { answerOf, ask, type Server, until } from "./support";

const MIB = 1024 * 1024;
const GZIP = { "content-encoding": "gzip" };
const ROUTES = ["POST /api/v1/events", "POST /v1/traces", "POST /api/v1/simulate"];

let server: Server;
beforeAll(async () => {
  server = await startServer({ env: { NODE_OPTIONS: "--max-old-space-size=512" } });
});
afterAll(() => server.stop());
afterEach(async () => {
  await until(async () => (await server.post("/api/v1/events", { tool: "still-here" })).status).toBe(200);
  expect(server.output()).not.toContain("thread failed");
  // The cap binds only the heaps, so buffers are held to account here, where the system tells.
  const status = `/proc/${server.child.pid}/status`;
  if (existsSync(status))
    expect(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))![1])).toBeLessThan(1024 * 1024);
});

test("a gzip bomb is refused", async () => {
  const bomb = Buffer.concat(Array(400).fill(gzipSync(Buffer.alloc(10 * MIB, " "))));
  for (const route of ROUTES)
    expect(await ask(server, route, GZIP, bomb), route).toMatchObject({
      status: 413,
      body: expect.stringContaining("67108864 bytes"),
    });
});

test("a body that is announced too large is refused before it is sent", async () => {
  for (const route of ROUTES)
    expect((await ask(server, route, { "content-length": `${65 * MIB}` }, "[")).status, route).toBe(413);
});

test("millions of nested or tiny values are refused before they are parsed", async () => {
  for (const body of [
    "[".repeat(10e6) + "]".repeat(10e6),
    `[${"{},".repeat(10e6)}{}]`,
    `[${"0,".repeat(10e6)}0]`,
  ].map((text) => gzipSync(text)))
    for (const route of ROUTES)
      expect(await ask(server, route, GZIP, body), route).toMatchObject({
        status: 413,
        body: expect.stringContaining("objects and arrays"),
      });
});

test("millions of empty protobuf messages are refused", async () => {
  const body = Buffer.alloc(40e6, Buffer.from([0x0a, 0]));
  expect(
    (await ask(server, "POST /v1/traces", { "content-type": "application/x-protobuf" }, body)).status,
  ).toBe(413);
});

test("deep nesting and a long name cost only their own event", async () => {
  const deep = `{"tool":"deep","result":{"structuredContent":${"[".repeat(50_000)}${"]".repeat(50_000)}}}`;
  const { json } = await ask(
    server,
    ROUTES[0]!,
    {},
    `[${deep},{"tool":"${"n".repeat(513)}"},{"tool":"fine"}]`,
  );
  expect(json).toMatchObject({
    accepted: 1,
    rejected: [
      { index: 0, reason: expect.stringContaining("200") },
      { index: 1, reason: expect.stringContaining("512") },
    ],
  });
});

test("a 20 MB result is measured, whatever brackets its text holds", async () => {
  const result = { content: [{ type: "text", text: '{"a":[1]} '.repeat(2e6) }] };
  expect((await server.post("/api/v1/events", { server: "big", tool: "dump", result })).status).toBe(200);
  expect((await server.get("/api/v1/tools?server=big")).tools[0].res_bytes.max).toBe(
    JSON.stringify(result).length,
  );
});

test("a route behind Next takes gzip too", async () => {
  const body = gzipSync(
    JSON.stringify({
      result: { content: [{ type: "text", text: '{ "a": 1 }' }] },
      fixes: [{ fix: "minify" }],
    }),
  );
  expect((await ask(server, ROUTES[2]!, GZIP, body)).json.after.text_bytes).toBe(7);
});

test("a sender that asks to close, and reads only after it has written all, still gets the refusal", async () => {
  const body = Buffer.alloc(70 * MIB, " ");
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1").pause();
  socket.write(
    `POST /api/v1/events HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-length: ${body.length}\r\n\r\n`,
  );
  await new Promise((resolve, reject) => socket.once("error", reject).write(body, resolve));
  expect(await text(socket)).toMatch(/^HTTP\/1.1 413 .*Send it in smaller batches/s);
});

test("overload is told to come back, and stalled uploads are cut off and give their memory back", async () => {
  const stall = (route: string, bytes: number) => {
    const outgoing = request(server.url + route.split(" ")[1], { method: "POST", agent: false }).on(
      "error",
      () => {},
    );
    outgoing.write(Buffer.alloc(bytes, " "));
    return once(outgoing, "response").then(([response]) =>
      answerOf(response).finally(() => outgoing.destroy()),
    );
  };
  const answers = await Promise.all([
    ...ROUTES.map((route) => stall(route, 10)),
    ...Array.from({ length: 30 }, () => stall(ROUTES[0]!, 20 * MIB)),
  ]);
  const count = (status: number) => answers.filter((answer) => answer.status === status).length;
  expect(answers.slice(0, 3).map(({ status }) => status)).toEqual([408, 408, 408]);
  expect(count(408) + count(429)).toBe(33);
  expect(count(429)).toBeGreaterThanOrEqual(26);
  for (const { status, headers } of answers) if (status === 429) expect(headers["retry-after"]).toBe("1");
  const large = gzipSync(`{"tool":"large"}${" ".repeat(60 * MIB)}`);
  expect((await ask(server, ROUTES[0]!, GZIP, large)).status).toBe(200);
});
