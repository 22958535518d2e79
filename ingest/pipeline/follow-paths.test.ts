import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { importPaths } from "@/cli/run-import";
import { importer, jsonLines } from "@/test/support/import";

const line = (tool: string) => jsonLines({ tool, ts: "2026-10-01T09:00:00Z", res_bytes: 100 });

async function follow(setup: Awaited<ReturnType<typeof importer>>, path: string) {
  const controller = new AbortController();
  const running = importPaths([path], await setup.destination(), {}, { followUntil: controller.signal });
  const stop = () => {
    controller.abort();
    return running;
  };
  onTestFinished(async () => void (await stop()));
  return {
    stop,
    reaches: (counts: object) => expect.poll(setup.counts, { timeout: 30_000 }).toEqual(counts),
  };
}

test("survives a half-written line and every kind of rotation", async () => {
  const setup = await importer();
  const path = setup.write("mcp.log", line("a") + line("b").slice(0, 20));
  const { reaches, stop } = await follow(setup, path);
  await reaches({ a: 1 });
  appendFileSync(path, line("b").slice(20));
  await reaches({ a: 1, b: 1 });

  // The writer goes on with the renamed file for a while, and then logs a call that looks like an earlier one.
  renameSync(path, `${path}.1`);
  writeFileSync(path, "");
  appendFileSync(`${path}.1`, line("c"));
  appendFileSync(path, line("a"));
  await reaches({ a: 2, b: 1, c: 1 });

  // Truncated and refilled past the old length between two looks.
  writeFileSync(path, line("d") + line("e"));
  await reaches({ a: 2, b: 1, c: 1, d: 1, e: 1 });

  // Replaced by a longer copy of itself, as rsync does.
  renameSync(setup.write("copy", `${line("d")}${line("e")}${line("f")}{"tool":"half`), path);
  await reaches({ a: 2, b: 1, c: 1, d: 1, e: 1, f: 1 });
  expect(await stop()).toMatchObject({ calls: 7, duplicates: 0, rejected: 0, failures: [] });
});

test("waits for a folder's new files, and for the end of a CSV row", async () => {
  const setup = await importer();
  const { reaches, stop } = await follow(setup, setup.folder);
  const path = setup.write("new/calls.csv", "tool,bytes\na,5\nb,86");
  await reaches({ a: 1 });
  appendFileSync(path, "085\n");
  await reaches({ a: 1, b: 1 });
  await stop();
  expect(setup.events.map(({ res_bytes }) => res_bytes)).toEqual([5, 86_085]);
});
