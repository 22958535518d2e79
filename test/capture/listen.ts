import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Serves on a free loopback port until the test ends. */
export async function listen(listener: RequestListener, port = 0) {
  const server = createServer(listener);
  await once(server.listen(port, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const address = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${address.port}`, port: address.port, close };
}

export function accept(response: ServerResponse): void {
  response.end(JSON.stringify({ accepted: 1, duplicates: 0, rejected: [] }));
}

/** Stands where the dashboard would, to show what is posted and to fail on cue. */
export async function startInbox(
  reply: (response: ServerResponse, attempt: number) => void = accept,
  port = 0,
) {
  const posts: { records: any[]; authorization?: string; path?: string; atMs: number }[] = [];
  const server = await listen(async (request, response) => {
    const records = (await json(request)) as any[];
    posts.push({
      records,
      authorization: request.headers.authorization,
      path: request.url,
      atMs: Date.now(),
    });
    reply(response, posts.length);
  }, port);
  const records = () => posts.flatMap((post) => post.records);
  /** A call that was posted again counts once, as it does on the dashboard. */
  const calls = () =>
    [...new Map(records().flatMap((one) => (one.tool ? [[one.id, one]] : []))).values()] as any[];
  return { ...server, posts, records, calls };
}
