import { setImmediate as nextTurn } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import { noteShortLived } from "@/lib/garbage";
import type { Block, Document, Part, WriteTx } from "@/lib/store/store";

/** One open transaction, and the little in which the two SQL dialects differ. */
export interface Connection {
  tables: typeof import("./libsql/schema") | typeof import("./postgres/schema");
  rows<Row>(statement: SQL): Promise<Row[]>;
  /** A table of `key` and `value` from a JSON object, repeated keys included. */
  entries(json: string): SQL;
}

export function integers(list: number[]): SQL {
  return sql.raw(`(${list.map(Math.trunc).join()})`);
}

export function isPart(blockIds: number[], numbers: number[] | "all"): SQL {
  return sql`block in ${integers(blockIds)} ${numbers === "all" ? undefined : sql`and part in ${integers(numbers)}`}`;
}

/** A driver copies what a statement carries, so parts are written about this much at a time. */
const INSERT_BYTES = 1024 * 1024;

/** Bytes of blobs that have passed since the last look. */
let movedBytes = 0;

/** Comes before the next blobs, when earlier ones are done with. A driver's own copies also need a turn of the event loop. */
async function freeMoved(): Promise<void> {
  const collected = noteShortLived(movedBytes);
  movedBytes = 0;
  if (collected) await nextTurn();
}

/** Many rows travel as one JSON parameter, which is several times as fast as a parameter for each value. */
export function statementsOn({ tables, rows, entries }: Connection): WriteTx {
  const { blocks, documents, parts } = tables;
  const run = async (statement: SQL) => void (await rows(statement));
  const pairs = (list: [string, string | number][]) =>
    entries(`{${list.map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`).join()}}`);
  const texts = (list: string[]) => sql`(select key from ${pairs(list.map((text) => [text, 0]))} as given)`;

  return {
    // With `order by`, SQLite would pass over the index on time.
    blocks: async ({ kind, fromMs = 0, toMs = Number.MAX_SAFE_INTEGER } = {}) =>
      (
        await rows<Block>(sql`select id, kind, first_ms as "firstMs", last_ms as "lastMs", calls, tasks, rules
          from ${blocks} where last_ms >= ${fromMs} and first_ms < ${toMs} ${kind && sql`and kind = ${kind}`}`)
      ).sort((a, b) => a.id - b.id),

    async parts(blockIds, numbers) {
      await freeMoved();
      const found = await rows<Omit<Part, "data"> & { data: Uint8Array | ArrayBuffer }>(
        sql`select block, part, data from ${parts} where ${isPart(blockIds, numbers)}`,
      );
      for (const { data } of found) movedBytes += data.byteLength;
      return found.map(({ block, part, data }) => ({
        block,
        part,
        data: data instanceof Uint8Array ? data : new Uint8Array(data),
      }));
    },

    getDocuments: (kind, keys) =>
      rows<Document>(sql`select key, value from ${documents} where kind = ${kind} and key in ${texts(keys)}`),

    listDocuments: (kind, { from = "", to, limit = Number.MAX_SAFE_INTEGER } = {}) =>
      rows<Document>(sql`select key, value from ${documents}
        where kind = ${kind} and key >= ${from} ${to === undefined ? undefined : sql`and key < ${to}`}
        order by key limit ${limit}`),

    documentKinds: async () =>
      (await rows<{ kind: string }>(sql`select distinct kind from ${documents} order by kind`)).map(
        ({ kind }) => kind,
      ),

    countDocuments: async () =>
      (await rows<{ count: number }>(sql`select count(*) as count from ${documents}`))[0]?.count ?? 0,

    async addBlock({ kind, firstMs, lastMs, calls, tasks, rules }, newParts) {
      const [added] = await rows<{
        id: number;
      }>(sql`insert into ${blocks} (kind, first_ms, last_ms, calls, tasks, rules)
        values (${kind}, ${firstMs}, ${lastMs}, ${calls}, ${tasks}, ${rules}) returning id`);
      const values: SQL[] = [];
      let bytes = 0;
      const insert = async () => {
        await freeMoved();
        await run(
          sql`insert into ${parts} (block, part, data) values ${sql.join(values.splice(0), sql`, `)}`,
        );
        movedBytes += bytes;
        bytes = 0;
      };
      for await (const { part, data } of newParts) {
        const blob = Buffer.from(data.buffer, data.byteOffset, data.length);
        values.push(sql`(${added?.id}, ${part}, ${sql.param(blob)})`);
        bytes += data.length;
        if (bytes >= INSERT_BYTES) await insert();
      }
      if (values.length > 0) await insert();
    },

    async removeBlocks(ids) {
      if (ids.length === 0) return;
      await run(sql`delete from ${parts} where block in ${integers(ids)}`);
      await run(sql`delete from ${blocks} where id in ${integers(ids)}`);
    },

    putDocuments: (kind, list) =>
      run(sql`insert into ${documents} (kind, key, value)
        select ${kind}, key, value from ${pairs(list.map(({ key, value }) => [key, value]))} as given where true
        on conflict (kind, key) do update set value = excluded.value`),

    deleteDocuments: (kind, keys) =>
      run(sql`delete from ${documents} where kind = ${kind} and key in ${texts(keys)}`),
  };
}
