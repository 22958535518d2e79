import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { batchOf, type Event } from "./events";

/**
 * POSTs bodies over kept-alive loopback connections until `next` gives none. It speaks HTTP itself, as Node's
 * clients cost as much as the servers being measured. Any answer but 200 fails the run.
 */
export async function post(
  urls: string[],
  connections: number,
  next: () => string | undefined,
  onAnswer = () => {},
): Promise<void> {
  await Promise.all(
    Array.from({ length: connections }, async (_, index) => {
      const { port, pathname, host } = new URL(urls[index % urls.length]!);
      const socket = connect(Number(port), "127.0.0.1").setNoDelay().setEncoding("latin1");
      let answer = "";
      const send = () => {
        const body = next();
        if (body === undefined) socket.end();
        else
          socket.write(
            `POST ${pathname} HTTP/1.1\r\nhost: ${host}\r\ncontent-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
          );
      };
      socket.on("connect", send).on("data", (chunk) => {
        answer += chunk;
        if (!answer.endsWith("}") && !answer.endsWith("\r\n0\r\n\r\n")) return;
        if (!answer.startsWith("HTTP/1.1 200")) return void socket.destroy(new Error(answer.slice(0, 500)));
        answer = "";
        onAnswer();
        send();
      });
      await once(socket, "close");
    }),
  );
}

/** Sends `calls` events, 1,000 a request, and returns the events per second of the whole and of each tenth. */
export async function postBatches(urls: string[], next: () => Event, calls: number) {
  const batches = Math.ceil(calls / 1000);
  const times = [performance.now()];
  let sent = 0;
  await post(
    urls.map((url) => `${url}/api/v1/events`),
    8,
    () => (sent++ < batches ? batchOf(next) : undefined),
    () => times.push(performance.now()),
  );
  const rate = (from: number, to: number) => ((to - from) * 1e6) / (times[to]! - times[from]!);
  const tenth = Math.floor(batches / 10);
  return { rate: rate(0, batches), firstTenth: rate(0, tenth), lastTenth: rate(batches - tenth, batches) };
}

/** Requests per second over 64 connections, after a warm-up. */
export async function requestRate(url: string, body: () => string, seconds = 10): Promise<number> {
  let answers = 0;
  for (const duration of [3, seconds]) {
    const end = performance.now() + duration * 1000;
    answers = 0;
    await post(
      [url],
      64,
      () => (performance.now() < end ? body() : undefined),
      () => answers++,
    );
  }
  return answers / seconds;
}

/** Sends 10,000 events a second while `work` runs, and returns its result and the rate that was reached. */
export async function whileArriving<T>(url: string, next: () => Event, work: () => Promise<T>) {
  const start = performance.now();
  const answers: Promise<boolean>[] = [];
  let done = false;
  const sending = (async () => {
    while (!done) {
      const request = {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: batchOf(next),
      };
      answers.push(
        fetch(`${url}/api/v1/events`, request).then(
          async (response) => (await response.json()).accepted === 1000,
        ),
      );
      await sleep(Math.max(0, start + answers.length * 100 - performance.now()));
    }
  })();
  const result = await work().finally(() => {
    done = true;
  });
  await sending;
  if ((await Promise.all(answers)).includes(false)) throw new Error("A batch was not accepted.");
  return { result, rate: (answers.length * 1e6) / (performance.now() - start) };
}
