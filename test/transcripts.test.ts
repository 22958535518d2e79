import { writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { CHROMIUM, expectAccessible, openPage, visit } from "./support/browser";
import { run, startServer } from "./support/processes";
import { scratchPath } from "./support/scratch";
import { sessionWithOneCall } from "./support/transcripts";

/** A session and its subagent, each with one result of 1,000 tokens that one request wrote to the cache. */
async function serverWithSession() {
  const db = scratchPath("toolweight.db");
  const agent = JSON.parse(
    JSON.stringify(sessionWithOneCall({ isSidechain: true, agentId: "a" }).rows).replace(
      /"([mt]\d)"/g,
      '"a$1"',
    ),
  );
  const paths = [sessionWithOneCall().rows, agent].map((rows: unknown[]) => {
    const path = scratchPath("session.jsonl");
    writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    return path;
  });
  expect(await run(["import", ...paths, "--db", db])).toMatchObject({ code: 0 });
  const server = await startServer({ db });
  onTestFinished(async () => void (await server.stop()));
  return server;
}

test("the API gives an imported session's measured cost, bill and sends", async () => {
  const server = await serverWithSession();
  // Opus 4.7 lists $5 for a million tokens of input, $6.25 to write, $0.50 to read and $25 for output.
  const resultsUsd = expect.closeTo((2 * 1000 * 6.25) / 1e6, 9);
  const billUsd = expect.closeTo((2 * (4 * 5 + 11_112 * 6.25 + 10_000 * 0.5 + 200 * 25)) / 1e6, 9);
  expect((await server.get("/api/v1/tasks")).tasks).toMatchObject([
    { task: "s1", calls: 2, measured_usd: resultsUsd },
  ]);
  expect(await server.get("/api/v1/timeline?task=s1")).toMatchObject({
    bill_usd: billUsd,
    results_usd: resultsUsd,
  });
  expect(await server.get("/api/v1/measured-sends")).toEqual({ sends: { median: 1, p90: 1, results: 2 } });
  expect((await fetch(`${server.url}/api/v1/timeline?task=other`)).status).toBe(404);
});

describe.skipIf(!CHROMIUM)("a task's page", () => {
  test("draws each agent's context by tool, under the results' share of the bill", async () => {
    const page = await openPage((await serverWithSession()).url);
    await visit(page, "/tasks/s1");
    const card = page.locator("section", { hasText: "Context, request by request" });
    expect(await card.innerText()).toContain("Tool results caused 7.9% ($0.013) of the $0.16");
    await card.getByLabel("Agent").selectOption({ label: "Subagent 1 ($0.079)" });
    await expect.poll(() => card.locator(".recharts-area").count()).toBe(2);
    expect(await card.innerText()).toContain("shop / list");
    await expectAccessible(page);
  });
});
