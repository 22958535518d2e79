import { sql } from "drizzle-orm";
import type { ReadTx } from "@/lib/store/store";
import { type Connection, integers, isPart } from "../statements";
import { parts } from "./schema";

/** A libSQL server refuses an answer over 10 MB by default, and a blob may travel as base64. */
const ANSWER_BYTES = 4 * 1024 * 1024;

/** Reads parts in as many statements as that limit takes: small ones together, and a large one in slices. */
export function remoteParts(rows: Connection["rows"]): ReadTx["parts"] {
  return async (blockIds, numbers) => {
    const sizes = await rows<{ id: number; block: number; part: number; bytes: number }>(
      sql`select rowid as id, block, part, length(data) as bytes from ${parts}
        where ${isPart(blockIds, numbers)}`,
    );
    const found = new Map(
      sizes.map(({ id, block, part, bytes }) => [id, { block, part, data: new Uint8Array(bytes) }]),
    );
    const groups: { ids: number[]; bytes: number }[] = [];
    // A slice of an empty blob would be null.
    for (const { id, bytes } of sizes.filter(({ bytes }) => bytes > 0)) {
      const last = groups.at(-1);
      if (last && last.bytes + bytes <= ANSWER_BYTES) {
        last.ids.push(id);
        last.bytes += bytes;
      } else groups.push({ ids: [id], bytes });
    }
    for (const { ids, bytes } of groups) {
      for (let at = 0; at < bytes; at += ANSWER_BYTES) {
        const slices = await rows<{ id: number; slice: ArrayBuffer }>(
          sql`select rowid as id, substr(data, ${at + 1}, ${ANSWER_BYTES}) as slice from ${parts}
            where rowid in ${integers(ids)}`,
        );
        for (const { id, slice } of slices) found.get(id)?.data.set(new Uint8Array(slice), at);
      }
    }
    return [...found.values()];
  };
}
