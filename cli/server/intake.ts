import type { IncomingMessage } from "node:http";
import type { Reply, WriteRequest } from "@/ingest/http/route";
import { UserError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { contentTypeOf, readBody } from "./http";
import type { Thread } from "./thread";
import type { WriterFunctions } from "./writer.worker";

/** Bodies that are being read or wait for their commit. Past this, senders are told to come back. */
const HELD_BYTES = 1.5 * LIMITS.bodyBytes;
/** What a request costs besides its body. */
const REQUEST_BYTES = 8192;
/** Parsed events take several times their size, so the writer gets only this much at a time, or one request. */
const WRITER_BYTES = 4 * 1024 * 1024;

interface Waiting {
  request: WriteRequest & { path: string };
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** Reads the bodies of write requests in bounded memory, and hands them to the writer together. */
export function createIntake(writer: Thread<WriterFunctions>) {
  const queue: Waiting[] = [];
  let heldBytes = 0;
  let writerBytes = 0;
  let scheduled = false;

  function schedule(): void {
    if (scheduled || queue.length === 0) return;
    scheduled = true;
    setImmediate(dispatch);
  }

  async function dispatch(): Promise<void> {
    scheduled = false;
    let bytes = 0;
    let count = 0;
    for (const { request } of queue) {
      if (writerBytes + bytes > 0 && writerBytes + bytes + request.body.length > WRITER_BYTES) break;
      bytes += request.body.length;
      count++;
    }
    if (count === 0) return;
    const group = queue.splice(0, count);
    writerBytes += bytes;
    try {
      const replies = await writer.call(
        "write",
        group.map(({ request }) => request),
      );
      for (const [index, reply] of replies.entries()) group[index]?.resolve(reply);
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
    writerBytes -= bytes;
    schedule();
  }

  return async (request: IncomingMessage, path: string, search: string): Promise<Reply> => {
    let reserved = 0;
    const reserve = (bytes: number) => {
      if (heldBytes + bytes > HELD_BYTES)
        throw new UserError(
          "The server has more events than it can store just now. Send these again in a second.",
          429,
        );
      heldBytes += bytes;
      reserved += bytes;
    };
    try {
      reserve(REQUEST_BYTES);
      const body = await readBody(request, LIMITS.bodyBytes, reserve);
      return await new Promise((resolve, reject) => {
        queue.push({ request: { path, search, contentType: contentTypeOf(request), body }, resolve, reject });
        schedule();
      });
    } finally {
      heldBytes -= reserved;
    }
  };
}
