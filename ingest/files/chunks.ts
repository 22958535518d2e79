import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { STANDARD_INPUT } from "./list-files";

/**
 * Some bytes of an input, valid until the next chunk is asked for. A followed input also says when it has
 * nothing more for now, and when it goes on in a new file.
 */
export type Chunk = Buffer | "idle" | "rotated";

export const CHUNK_BYTES = 1024 * 1024;

/** Fresh memory costs more than the read that fills it, so buffers pass from file to file. */
const spareBuffers: Buffer[] = [];

/** Blocks on each read, because handing it to another thread costs more than the read does. */
export async function* fileChunks(path: string): AsyncGenerator<Buffer> {
  const file = openSync(path, "r");
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let bytes = readSync(file, buffer); bytes > 0; bytes = readSync(file, buffer)) {
      yield buffer.subarray(0, bytes);
    }
  } finally {
    closeSync(file);
    spareBuffers.push(buffer);
  }
}

export function openPipe(path: string): Readable {
  return path === STANDARD_INPUT ? process.stdin : createReadStream(path);
}

/** The same input, decompressed if it is gzip. */
export async function* gunzipped(chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  let started = false;
  const iterator = chunks[Symbol.asyncIterator]();
  const rest = { [Symbol.asyncIterator]: () => ({ next: () => iterator.next() }) };
  try {
    for await (const chunk of rest) {
      if (!started && typeof chunk !== "string") {
        started = true;
        // No text starts with this control character.
        if (chunk[0] === 0x1f) return yield* inflate(chunk, rest);
      }
      yield chunk;
    }
  } finally {
    await iterator.return?.();
  }
}

function inflate(first: Buffer, rest: AsyncIterable<Chunk>): AsyncIterable<Buffer> {
  async function* copies() {
    yield Buffer.from(first);
    for await (const chunk of rest) {
      if (chunk === "idle") return;
      if (chunk !== "rotated") yield Buffer.from(chunk);
    }
  }
  // A failure reaches the reader of the last stream.
  return pipeline(
    Readable.from(copies(), { objectMode: false }),
    createGunzip({ chunkSize: 256 * 1024 }),
    () => {},
  );
}
