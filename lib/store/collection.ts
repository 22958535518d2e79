import type { ReadTx, WriteTx } from "./store";

/**
 * A key made of users' text. It holds nothing that a database refuses, and the key of some leading parts
 * is a prefix of exactly the keys that start with those parts.
 */
export function documentKey(...parts: (string | number)[]): string {
  return parts.map((part) => `${JSON.stringify(part)}/`).join("");
}

/** Typed JSON documents of one kind. Each method is one statement, so hot paths use the plural forms. */
export function collection<T>(kind: string) {
  const getMany = async (tx: ReadTx, keys: string[]): Promise<Map<string, T>> =>
    decode(keys.length > 0 ? await tx.getDocuments(kind, keys) : []);

  const putMany = async (tx: WriteTx, entries: Iterable<readonly [string, T]>): Promise<void> => {
    const documents = Array.from(new Map(entries), ([key, value]) => ({ key, value: JSON.stringify(value) }));
    if (documents.length > 0) await tx.putDocuments(kind, documents);
  };

  const decode = (documents: { key: string; value: string }[]) =>
    new Map(documents.map(({ key, value }) => [key, JSON.parse(value) as T]));

  return {
    getMany,
    putMany,
    get: async (tx: ReadTx, key: string): Promise<T | undefined> => (await getMany(tx, [key])).get(key),
    put: (tx: WriteTx, key: string, value: T): Promise<void> => putMany(tx, [[key, value]]),
    /** Every document whose key starts with `prefix`, in order of key. */
    list: async (tx: ReadTx, prefix = ""): Promise<Map<string, T>> =>
      decode(await tx.listDocuments(kind, { from: prefix, to: `${prefix}\u{10ffff}` })),
    range: async (
      tx: ReadTx,
      range: { from?: string; to?: string; limit?: number },
    ): Promise<Map<string, T>> => decode(await tx.listDocuments(kind, range)),
    isEmpty: async (tx: ReadTx): Promise<boolean> =>
      (await tx.listDocuments(kind, { limit: 1 })).length === 0,
    delete: async (tx: WriteTx, keys: string[]): Promise<void> => {
      if (keys.length > 0) await tx.deleteDocuments(kind, keys);
    },
  };
}
