import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { DAY, expectExactTools, randomEvents, START } from "../support/exact";
import { run, startServer } from "../support/processes";

export type Server = Awaited<ReturnType<typeof startServer>>;
export type Events = ReturnType<typeof randomEvents>;

export const PUBLIC = ["--public-host", "toolweight.example"];
export const DAYS = 12;

/** A server that is gone when the test ends. */
export async function serve(options?: Parameters<typeof startServer>[0]): Promise<Server> {
  const server = await startServer(options);
  onTestFinished(async () => void (await server.stop("SIGKILL")));
  return server;
}

export function until<T>(read: () => T) {
  return expect.poll(read, { timeout: 90_000, interval: 20 });
}

export async function answerOf(response: IncomingMessage) {
  const body = await text(response);
  const json = body && response.headers["content-type"]?.includes("json") ? JSON.parse(body) : undefined;
  return { status: response.statusCode, headers: response.headers, body, json };
}

/** Not `fetch`, which tidies the path and will not send every header. */
export async function ask(
  { url }: { url: string },
  line: string,
  headers: Record<string, string> = {},
  body?: string | Uint8Array,
) {
  const [method, path] = line.split(" ");
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  const outgoing = request(url, {
    method,
    path,
    headers: { "content-type": "application/json", connection: "keep-alive", ...length, ...headers },
    agent: false,
  });
  const [response] = await once(outgoing.on("error", () => {}).end(body), "response");
  return answerOf(response).finally(() => outgoing.destroy());
}

export const bearer = (key: string) => ({ authorization: `Bearer ${key}` });

export function adminKeyOf(server: Server): string {
  return /Admin key.*: (\S+)/.exec(server.output())![1]!;
}

export async function createKey(db: string, role: string, name = role): Promise<string> {
  return (await run(["keys", "create", name, "--role", role, "--db", db])).stdout.trim();
}

export async function signIn(server: Server, key: string, headers = {}, next = "/") {
  const form = String(new URLSearchParams({ key, next }));
  const answer = await ask(server, "POST /api/v1/session", headers, form);
  return { ...answer, cookie: answer.headers["set-cookie"]?.[0]?.split(";")[0] ?? "" };
}

/** Senders that keep posting new batches of mixed sizes, and retry each until it is acknowledged. */
export function startLoad(urlOf: () => string, { senders = 4, sizes = [1, 20, 1000] } = {}) {
  const acknowledged: Events = [];
  const counts = { batches: 0, retries: 0 };
  /** Answers that would make a real sender drop its batch. */
  const faults: string[] = [];
  let seed = 1000;
  let sending = true;
  let abandoned = false;
  onTestFinished(() => {
    abandoned = true;
  });

  async function deliver(events: Events) {
    for (; !abandoned; counts.retries++) {
      const answer = await ask({ url: urlOf() }, "POST /api/v1/events", {}, JSON.stringify(events)).catch(
        () => undefined,
      );
      if (answer?.status === 200) {
        // A batch is stored whole or not at all.
        if (![answer.json.accepted, answer.json.duplicates].includes(events.length)) faults.push(answer.body);
        acknowledged.push(...events);
        counts.batches++;
        return;
      }
      if (answer && !([429, 503].includes(answer.status!) && answer.headers["retry-after"]))
        faults.push(`${answer.status} ${answer.body}`);
      await sleep(30);
    }
  }

  const loops = Array.from({ length: senders }, async () => {
    while (sending && !abandoned) await deliver(randomEvents(++seed, sizes[seed % sizes.length]!, DAYS));
  });
  return {
    counts,
    async progress(batches: number) {
      const goal = counts.batches + batches;
      await until(() => counts.batches).toBeGreaterThanOrEqual(goal);
    },
    async stop(): Promise<Events> {
      sending = false;
      await Promise.all(loops);
      expect(faults).toEqual([]);
      return acknowledged;
    },
  };
}

/** Checks the whole, which comes from summaries, and each half of each day, which comes from raw calls. */
export async function expectStored(server: Server, events: Events) {
  expectExactTools((await server.get("/api/v1/tools")).tools, events);
  for (let fromMs = START; fromMs < START + DAYS * DAY; fromMs += DAY / 2) {
    const [from, to] = [fromMs, fromMs + DAY / 2].map((ms) => new Date(ms).toISOString());
    expectExactTools(
      (await server.get(`/api/v1/tools?from=${from}&to=${to}`)).tools,
      events.filter(({ ts }) => ts >= fromMs && ts < fromMs + DAY / 2),
    );
  }
}
