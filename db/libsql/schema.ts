import { blob, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The migration makes this table WITHOUT ROWID, which Drizzle cannot express. */
export const callKeys = sqliteTable(
  "call_keys",
  { ts: integer().notNull(), key: integer().notNull() },
  (table) => [primaryKey({ columns: [table.ts, table.key] })],
);

export const blocks = sqliteTable("blocks", {
  id: integer().primaryKey({ autoIncrement: true }),
  kind: text({ enum: ["log", "calls", "summary"] }).notNull(),
  firstMs: integer("first_ms").notNull(),
  lastMs: integer("last_ms").notNull(),
  calls: integer().notNull(),
  rules: integer().notNull(),
});

export const parts = sqliteTable(
  "parts",
  { block: integer().notNull(), part: integer().notNull(), data: blob({ mode: "buffer" }).notNull() },
  (table) => [primaryKey({ columns: [table.block, table.part] })],
);

export const documents = sqliteTable(
  "documents",
  { kind: text().notNull(), key: text().notNull(), value: text().notNull() },
  (table) => [primaryKey({ columns: [table.kind, table.key] })],
);
