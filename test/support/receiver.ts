import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A webhook on loopback. It gives the queued `answers` in turn, and then 200. */
export async function startReceiver(answers: [status: number, headers?: Record<string, string>][] = []) {
  const requests: { path: string; headers: any; raw: string; body: any }[] = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    requests.push({ path: request.url!, headers: request.headers, raw, body: JSON.parse(raw || "null") });
    const [status, headers] = answers.shift() ?? [200];
    response.writeHead(status, { connection: "close", ...headers }).end("ok");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/T0PSECRET`, requests };
}
