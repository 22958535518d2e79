import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "@/test/support/processes";
import { createEvents, USUAL } from "./support/events";
import { fetchOk, median, memoryMb, perSecond, type Row } from "./support/figures";
import { whileArriving } from "./support/load";

const MINUTES = 10;
const PAGES = ["/", "/api/v1/tools", "/tasks", "/tools/server-7/tool_7", "/findings"];

/** The server's memory while events keep arriving and someone keeps looking. */
export async function run(): Promise<Row[]> {
  const server = await startServer();
  try {
    const { result: byMinute, rate } = await whileArriving(server.url, createEvents(USUAL), async () => {
      const medians: number[] = [];
      for (let minute = 0; minute < MINUTES; minute++) {
        const readings: number[] = [];
        for (
          const end = Date.now() + 60_000;
          Date.now() < end;
          readings.push(memoryMb(server.child.pid, "VmRSS"))
        ) {
          await sleep(2000);
          await fetchOk(server.url + PAGES[readings.length % PAGES.length]);
        }
        medians.push(median(readings));
      }
      return medians;
    });
    return [
      {
        work: `Memory in each of ${MINUTES} minutes at ${perSecond(rate)}, with pages`,
        ours: `${byMinute.join(", ")} MB`,
        target: "flat",
      },
    ];
  } finally {
    await server.stop();
  }
}
