import { type SQL, sql } from "drizzle-orm";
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

/** Many rows travel as one JSON parameter, which is several times as fast as a parameter for each value. */
export function statementsOn({ tables, rows, entries }: Connection): WriteTx {
  const { blocks, documents, parts } = tables;
  const run = async (statement: SQL) => void (await rows(statement));
  const pairs = (list: [string | number, string | number][]) =>
    entries(
      `{${list.map(([key, value]) => `${JSON.stringify(String(key))}:${JSON.stringify(value)}`).join()}}`,
    );
  const texts = (list: string[]) => sql`(select key from ${pairs(list.map((text) => [text, 0]))} as given)`;

  return {
    // With `order by`, SQLite would pass over the index on time.
    blocks: async ({ kind, fromMs = 0, toMs = Number.MAX_SAFE_INTEGER } = {}) =>
      (
        await rows<Block>(sql`select id, kind, first_ms as "firstMs", last_ms as "lastMs", calls, tasks, rules
          from ${blocks} where last_ms >= ${fromMs} and first_ms < ${toMs} ${kind && sql`and kind = ${kind}`}`)
      ).sort((a, b) => a.id - b.id),

    async parts(blockIds, numbers) {
      const found = await rows<Omit<Part, "data"> & { data: Uint8Array | ArrayBuffer }>(
        sql`select block, part, data from ${parts} where block in ${integers(blockIds)} and part in ${integers(numbers)}`,
      );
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

    async addBlock({ kind, firstMs, lastMs, calls, tasks, rules }, data) {
      const [added] = await rows<{
        id: number;
      }>(sql`insert into ${blocks} (kind, first_ms, last_ms, calls, tasks, rules)
        values (${kind}, ${firstMs}, ${lastMs}, ${calls}, ${tasks}, ${rules}) returning id`);
      const values = data.map(
        (bytes, part) =>
          sql`(${added?.id}, ${part}, ${sql.param(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))})`,
      );
      await run(sql`insert into ${parts} (block, part, data) values ${sql.join(values, sql`, `)}`);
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
