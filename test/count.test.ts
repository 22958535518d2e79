import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { run } from "./support/processes";
import { scratchPath } from "./support/scratch";

function fileOf(text: string): string {
  const file = scratchPath("result.txt");
  writeFileSync(file, text);
  return file;
}

/** Stands in for Anthropic's API, on loopback. */
async function mockApi(status: number, answer: unknown) {
  const requests: unknown[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { requests, env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "test-key" } };
}

test("counts files and standard input", async () => {
  const [file, empty] = [fileOf("hello world"), fileOf("")];
  const { stdout, stderr } = await run(["count", "--model", "gpt-5.5", "--json", file, empty, "-"], {
    input: "é",
  });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual([
    { file, bytes: 11, tokens: 2 },
    { file: empty, bytes: 0, tokens: 0 },
    { file: "-", bytes: 2, tokens: 1 },
  ]);
});

test("says when it uses the nearest family", async () => {
  const file = fileOf("hello world");
  const { stdout, stderr } = await run(["count", "--model", "gemini-3.1-pro-preview", file, file]);
  expect(stderr).toContain("using the nearest, GPT");
  expect(stdout).toMatch(/22 +4 +total/);
});

test("a missing file is the user's mistake", async () => {
  const { code, stderr } = await run(["count", scratchPath("absent.txt")]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^error: Cannot read .*absent\.txt/);
});

test("--api sends the text with the user's key, and shows the answer beside the estimate", async () => {
  const { requests, env } = await mockApi(200, { input_tokens: 1234 });
  const { stdout } = await run(["count", "--model", "claude-opus-5", "--api", "--json", fileOf("hello")], {
    env,
  });
  expect(JSON.parse(stdout)).toMatchObject([{ bytes: 5, tokens: 1234, estimate: expect.any(Number) }]);
  expect(requests).toMatchObject([
    {
      url: "/v1/messages/count_tokens",
      headers: { "x-api-key": "test-key", "anthropic-version": "2023-06-01" },
      body: { model: "claude-opus-5", messages: [{ role: "user", content: "hello" }] },
    },
  ]);
});

test("--api passes on a refusal", async () => {
  const { env } = await mockApi(401, { error: { message: "invalid x-api-key" } });
  const { code, stdout, stderr } = await run(["count", "--api", fileOf("hello")], { env });
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain("answered 401: invalid x-api-key");
});

test("nothing is sent without --api, without a key, or for another maker's model", async () => {
  const { requests, env } = await mockApi(200, { input_tokens: 1 });
  const file = fileOf("hello");
  expect((await run(["count", file], { env })).code).toBe(0);
  expect((await run(["count", "--api", file], { env: { ...env, ANTHROPIC_API_KEY: "" } })).stderr).toContain(
    "ANTHROPIC_API_KEY",
  );
  expect((await run(["count", "--api", "--model", "gpt-5.5", file], { env })).code).toBe(2);
  expect(requests).toEqual([]);
});
