import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "@/test/support/processes";
import { createEvents, DAY_MS, START_MS, USUAL } from "./support/events";
import { fetchOk, median, memoryMb, perSecond, type Row } from "./support/figures";
import { postBatches, whileArriving } from "./support/load";

type Server = Awaited<ReturnType<typeof startServer>>;

const MINUTES = 10;
const PAGES = ["/", "/api/v1/tools", "/tasks", "/tools/server-7/tool_7", "/findings"];

/** The memory of a new server and of a full one, side by side, while events keep arriving and someone keeps looking. */
export async function run(): Promise<Row[]> {
  const [empty, full] = await Promise.all([startServer(), startServer()]);
  try {
    await postBatches([full.url], createEvents(USUAL), USUAL.calls);
    return await Promise.all([soak(empty, "an empty database"), soak(full, "a full one")]);
  } finally {
    await Promise.all([empty.stop(), full.stop()]);
  }
}

async function soak({ url, child }: Server, start: string): Promise<Row> {
  const arriving = createEvents(USUAL, 2, START_MS + USUAL.days * DAY_MS);
  const { result: byMinute, rate } = await whileArriving(url, arriving, async () => {
    const medians: number[] = [];
    for (let minute = 0; minute < MINUTES; minute++) {
      const readings: number[] = [];
      for (const end = Date.now() + 60_000; Date.now() < end; readings.push(memoryMb(child.pid, "VmRSS"))) {
        await sleep(2000);
        await fetchOk(url + PAGES[readings.length % PAGES.length]);
      }
      medians.push(median(readings));
    }
    return medians;
  });
  return {
    work: `Memory in each of ${MINUTES} minutes at ${perSecond(rate)}, with pages, from ${start}`,
    ours: `${byMinute.join(", ")} MB; peak ${memoryMb(child.pid, "VmHWM")} MB`,
    target: "flat",
  };
}
