import http, { type IncomingMessage, type Server, type ServerResponse } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream";
import type { HttpWatcher } from "./watch-http";

/** Headers that belong to one connection (RFC 9110, 7.6.1). Node frames a body anew, as `Transfer-Encoding` says. */
const HOP_BY_HOP = ["connection", "keep-alive", "proxy-connection", "te", "trailer", "upgrade"];
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i;

/** Passes every request on to the target's origin, and its response back, as the bytes come. */
export function createHttpProxy(target: URL, watch: HttpWatcher): Server {
  const transport = target.protocol === "https:" ? https : http;

  const server = http.createServer((request, response) => {
    // The target sees its own name in `Host`, so its guard against DNS rebinding has to be kept here.
    if (isOnLoopback(server) && !LOOPBACK_HOST.test(request.headers.host ?? "")) {
      return refuse(
        response,
        403,
        "This proxy answers only to localhost; start it with --host to serve others.",
      );
    }
    const outgoing = transport.request(target, {
      method: request.method,
      path: pathAt(target, request.url ?? "/"),
      headers: Object.fromEntries(endToEnd(request).filter(([name]) => name !== "host")),
    });
    request.pipe(outgoing);
    const watchResponse = watch(request);

    outgoing.on("response", (reply) => {
      response.sendDate = false;
      for (const [name, values] of endToEnd(reply)) {
        if (name === "location")
          response.setHeader(
            name,
            values.map((url) => throughProxy(url, target)),
          );
        else if (name !== "transfer-encoding") response.setHeader(name, values);
      }
      response.writeHead(reply.statusCode ?? 502, reply.statusMessage).flushHeaders();
      pipeline(reply, response, () => {});
      watchResponse(reply);
    });
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      if (response.headersSent) return;
      refuse(
        response,
        502,
        `The server at ${target.origin} cannot be reached (${error.code ?? error.message}).`,
      );
    });
    // From 2026-07-28 on, closing the request is how a client cancels a call.
    response.on("close", () => response.writableFinished || outgoing.destroy());
  });
  return server;
}

function isOnLoopback(server: Server): boolean {
  const address = server.address();
  return typeof address === "object" && /^(127\.|::1$)/.test(address?.address ?? "127.");
}

/** The root stands for the target itself. Other paths, such as OAuth's `/.well-known`, stay as they are. */
function pathAt(target: URL, requested: string): string {
  const queryAt = requested.indexOf("?");
  const path = queryAt === -1 ? requested : requested.slice(0, queryAt);
  if (path !== "/" && path !== target.pathname) return requested;
  return target.pathname + (queryAt === -1 ? target.search : requested.slice(queryAt));
}

function endToEnd({ headers, headersDistinct }: IncomingMessage): [string, string[]][] {
  const named = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  return Object.entries(headersDistinct as Record<string, string[]>).filter(
    ([name]) => !HOP_BY_HOP.includes(name) && !named.includes(name),
  );
}

/** Servers redirect `/mcp` to `/mcp/` under their own name, which would lead the client past the proxy. */
function throughProxy(location: string, { origin }: URL): string {
  return location.startsWith(`${origin}/`) ? location.slice(origin.length) : location;
}

function refuse(response: ServerResponse, status: number, error: string): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
}
