import type { IncomingMessage, ServerResponse } from "node:http";
import { finished } from "node:stream";
import { Worker } from "node:worker_threads";
import { packagePath } from "@/cli/package-path";
import { errorReply, type Reply } from "@/ingest/http/route";
import { send } from "./http";

interface Install {
  db: string;
  /** The caller is on this machine and needed no key, so the files of this account are theirs. */
  local: boolean;
}

/** Each import has a thread and a connection of its own. */
const MAX_RUNNING = 4;
const STALL_MS = 120_000;
let running = 0;

type Route = (request: IncomingMessage, response: ServerResponse, install: Install) => Promise<void>;

/** Streams the request's body to the standard input of a worker, which posts the reply. */
function uploadTo(name: string): Route {
  return async (request, response, { db }) => {
    // Without a limit, a sender that hangs would keep its thread for ever.
    response.setTimeout(
      STALL_MS,
      () => request.complete || request.destroy(new Error("The upload stalled.")),
    );
    const contentType = request.headers["content-type"] ?? "";
    const reply = await onThread(name, { db, url: request.url, contentType }, request);
    // A browser shows no answer before it has sent the whole body.
    request.resume();
    send(response, reply);
  };
}

export const IMPORT_ROUTES: Record<string, Route> = {
  "/api/v1/imports/upload": uploadTo("imports"),
  "/api/v1/compare/recordings": uploadTo("compare"),

  async "/api/v1/imports/transcripts"(_request, response, { db, local }) {
    const refusal =
      "Only a local installation reads its own folders. Upload the files, or run toolweight import.";
    send(response, local ? await onThread("imports", { db }) : errorReply(403, refusal));
  },
};

async function onThread(name: string, workerData: object, body?: IncomingMessage): Promise<Reply> {
  if (running >= MAX_RUNNING)
    return errorReply(503, "Other imports are running. Try again when one has finished.");
  running++;
  const worker = new Worker(packagePath(`dist/cli/server/${name}.worker.js`), { workerData, stdin: true });
  try {
    const { stdin } = worker;
    // When the caller goes away, the worker sees a body that ends early and keeps what it has read.
    if (stdin && body) {
      body.pipe(stdin);
      finished(body, (error) => error && stdin.end());
    }
    return await new Promise<Reply>((resolve, reject) =>
      worker.once("message", resolve).once("error", reject),
    );
  } finally {
    running--;
    body?.unpipe();
    await worker.terminate();
  }
}
