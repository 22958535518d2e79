import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { run as runCommand, startServer } from "@/test/support/processes";
import { scratchPath } from "@/test/support/scratch";
import { checkSameAnswer, drizzleRate, loadDuckDb } from "./support/baselines";
import { createEvents, DAY_MS, START_MS, USUAL } from "./support/events";
import { fetchOk, inMs, medianMs, memoryMb, perSecond, type Row } from "./support/figures";
import { postBatches, whileArriving } from "./support/load";
import { raggedWindow, timeRoute } from "./support/windows";

const TOOL = "server=server-7&tool=tool_7";
const ROUTES = [
  "/api/v1/tools?client=cursor&version=1.1.0",
  "/api/v1/tools?model=gpt-5.5&sends=39",
  "/api/v1/tasks",
  "/api/v1/findings",
  "/api/v1/definitions",
  `/api/v1/fields?${TOOL}`,
  "/api/v1/what-ifs?server=server-7",
  ...["json", "md", "csv", "xlsx", "html"].map((format) => `/api/v1/report?format=${format}`),
  "/metrics",
  "/",
  "/tools/server-7/tool_7",
  "/tasks",
  "/definitions",
  "/findings",
  `/simulate?${TOOL}`,
  "/compare",
  "/connect",
  "/settings",
];

/** Lists of every length for one tool, so that it has fields to show and simulate. */
function callsWithBodies() {
  const item = (id: number) => ({
    id,
    title: `Item ${id}`,
    url: `https://example.com/items/${id}`,
    body: "Some text. ".repeat(id % 40),
  });
  return Array.from({ length: 200 }, (_, length) => ({
    server: "server-7",
    tool: "tool_7",
    version: "2.0.0",
    ts: START_MS + (USUAL.days - 2) * DAY_MS,
    result: {
      content: [{ type: "text", text: JSON.stringify(Array.from({ length }, (_, id) => item(id))) }],
    },
  }));
}

/** Batched ingest, then every way of reading what it stored. */
export async function run(): Promise<Row[]> {
  const baseline = await drizzleRate();
  const server = await startServer();
  try {
    const ingest = await postBatches([server.url], createEvents(USUAL), USUAL.calls);
    const duckDb = await loadDuckDb(USUAL);
    const window = raggedWindow(USUAL);
    checkSameAnswer(
      (await server.get(`/api/v1/tools?${window.search}`)).tools,
      await duckDb.leaderboard(window),
    );
    const duckMs = await medianMs(7, () => duckDb.leaderboard(raggedWindow(USUAL)));
    duckDb.close();
    const againstDuckDb = (work: string, ms: number, target?: string): Row => ({
      work,
      ours: inMs(ms),
      peer: inMs(duckMs),
      ratio: duckMs / ms,
      target,
    });

    const peakMemory = (when: string): Row => ({
      work: `Server memory, peak ${when}`,
      ours: `${memoryMb(server.child.pid, "VmHWM")} MB`,
      target: "500 MB",
    });

    const rows: Row[] = [
      {
        work: "Batched ingest, beside Drizzle",
        ours: perSecond(ingest.rate),
        peer: perSecond(baseline),
        ratio: ingest.rate / baseline,
        target: "3x",
      },
      {
        work: "Its last tenth, beside its first",
        ours: perSecond(ingest.lastTenth),
        peer: perSecond(ingest.firstTenth),
        ratio: ingest.lastTenth / ingest.firstTenth,
        target: "0.7x",
      },
      {
        work: "Disk per call",
        ours: `${Math.round(statSync(server.db).size / USUAL.calls)} B`,
        target: "100 B",
      },
      againstDuckDb(
        "Leaderboard API, beside DuckDB",
        await timeRoute(`${server.url}/api/v1/tools`, USUAL, 15),
        "5x",
      ),
    ];
    rows.push(peakMemory("through ingest and the leaderboard"));
    await server.post("/api/v1/events", callsWithBodies());
    const { tasks } = await server.get("/api/v1/tasks?limit=1");
    for (const route of [...ROUTES, `/tasks/${tasks[0].task}`]) {
      rows.push(
        againstDuckDb(
          `GET ${route.replace(tasks[0].task, "<task>")}`,
          await timeRoute(server.url + route, USUAL, 5),
          "1x",
        ),
      );
    }
    const simulation = JSON.stringify({
      server: "server-7",
      tool: "tool_7",
      fixes: [{ fix: "target", tokens: 500 }],
    });
    const simulate = () =>
      fetchOk(`${server.url}/api/v1/simulate?${raggedWindow(USUAL).search}`, {
        method: "POST",
        body: simulation,
      });
    rows.push(againstDuckDb("POST /api/v1/simulate", await medianMs(5, simulate), "1x"));

    for (const command of [
      ["report"],
      ["check", "--max-tokens", "2000000000"],
      ["backup", scratchPath("backup.db")],
    ]) {
      const ms = await medianMs(1, async () => {
        const { code, stderr } = await runCommand([...command, "--db", server.db]);
        if (code !== 0) throw new Error(stderr);
      });
      rows.push({ work: `toolweight ${command[0]}`, ours: inMs(ms) });
    }

    // These continue the traffic from the last day of the window on.
    const arriving = createEvents(USUAL, 2, START_MS + (USUAL.days - 1) * DAY_MS);
    const loaded = await whileArriving(server.url, arriving, () =>
      sleep(2000).then(() => timeRoute(`${server.url}/api/v1/tools`, USUAL, 61)),
    );
    rows.push(againstDuckDb(`Leaderboard API while ${perSecond(loaded.rate)} arrive`, loaded.result, "2x"));
    return [...rows, peakMemory("through all of the above")];
  } finally {
    await server.stop();
  }
}
