import { type SQL, sql } from "drizzle-orm";
import type { Block, CallKey, Document, Part, WriteTx } from "@/lib/store/store";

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
  const { blocks, callKeys, documents, parts } = tables;
  const run = async (statement: SQL) => void (await rows(statement));
  const pairs = (list: [string | number, string | number][]) =>
    entries(
      `{${list.map(([key, value]) => `${JSON.stringify(String(key))}:${JSON.stringify(value)}`).join()}}`,
    );
  const keyRows = (keys: CallKey[]) => sql`select cast(key as bigint) as ts, cast(value as bigint) as key
    from ${entries(`{${keys.map(([ts, key]) => `"${ts}":${key}`).join()}}`)} as given`;
  const texts = (list: string[]) => sql`(select key from ${pairs(list.map((text) => [text, 0]))} as given)`;
  const selectKeys = async (statement: SQL) =>
    (await rows<{ ts: number; key: number }>(statement)).map(({ ts, key }): CallKey => [ts, key]);

  return {
    blocks: ({ kind, fromMs = 0, toMs = Number.MAX_SAFE_INTEGER } = {}) =>
      rows<Block>(sql`select id, kind, first_ms as "firstMs", last_ms as "lastMs", calls, rules from ${blocks}
        where last_ms >= ${fromMs} and first_ms < ${toMs} ${kind && sql`and kind = ${kind}`} order by id`),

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

    listKeys: (after, limit) =>
      selectKeys(sql`select ts, key from ${callKeys} where (ts, key) > (${after?.[0] ?? -1}, ${after?.[1] ?? -1})
        order by ts, key limit ${limit}`),

    documentKinds: async () =>
      (await rows<{ kind: string }>(sql`select distinct kind from ${documents} order by kind`)).map(
        ({ kind }) => kind,
      ),

    async countRows() {
      const [counts] = await rows<{ keys: number; documents: number }>(
        sql`select (select count(*) from ${callKeys}) as keys, (select count(*) from ${documents}) as documents`,
      );
      return { keys: counts?.keys ?? 0, documents: counts?.documents ?? 0 };
    },

    // Writers run one at a time, so no key can appear between the two statements.
    async claimKeys(keys) {
      const given = keyRows(keys);
      // A cross join fixes SQLite's order of tables. Citus would refuse a correlated subquery here.
      const known = await selectKeys(sql`select held.ts, held.key from (${given}) as wanted
        cross join ${callKeys} as held where held.ts = wanted.ts and held.key = wanted.key`);
      if (known.length < keys.length)
        await run(sql`insert into ${callKeys} (ts, key) ${given} where true on conflict do nothing`);
      return known;
    },

    releaseKeys: (keys) => run(sql`delete from ${callKeys} where (ts, key) in (${keyRows(keys)})`),

    releaseKeyRange: (fromMs, toMs) =>
      run(sql`delete from ${callKeys} where ts >= ${fromMs} and ts < ${toMs}`),

    async addBlock({ kind, firstMs, lastMs, calls, rules }, data) {
      const [added] = await rows<{
        id: number;
      }>(sql`insert into ${blocks} (kind, first_ms, last_ms, calls, rules)
        values (${kind}, ${firstMs}, ${lastMs}, ${calls}, ${rules}) returning id`);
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
