import { blob, index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const blocks = sqliteTable(
  "blocks",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    kind: text({ enum: ["log", "calls", "summary"] }).notNull(),
    firstMs: integer("first_ms").notNull(),
    lastMs: integer("last_ms").notNull(),
    calls: integer().notNull(),
    tasks: integer().notNull(),
    rules: integer().notNull(),
  },
  (table) => [index("blocks_by_time").on(table.lastMs)],
);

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
