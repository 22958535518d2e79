import { bigint, customType, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";

const bytea = customType<{ data: Buffer }>({ dataType: () => "bytea" });
/** Ordered by bytes, as in SQLite, whatever the database's locale. */
const bytewiseText = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' });
const whole = (name: string) => bigint(name, { mode: "number" }).notNull();

// Each primary key holds a column to partition or distribute by, and no table refers to another.

export const blocks = pgTable(
  "blocks",
  {
    id: whole("id").primaryKey().generatedByDefaultAsIdentity(),
    kind: text({ enum: ["log", "calls", "summary"] }).notNull(),
    firstMs: whole("first_ms"),
    lastMs: whole("last_ms"),
    calls: whole("calls"),
    tasks: whole("tasks"),
    rules: whole("rules"),
  },
  (table) => [index("blocks_by_time").on(table.lastMs)],
);

/** The migration turns off compression of `data`, which costs more time than it saves. */
export const parts = pgTable(
  "parts",
  { block: whole("block"), part: integer().notNull(), data: bytea().notNull() },
  (table) => [primaryKey({ columns: [table.block, table.part] })],
);

export const documents = pgTable(
  "documents",
  { kind: bytewiseText().notNull(), key: bytewiseText().notNull(), value: text().notNull() },
  (table) => [primaryKey({ columns: [table.kind, table.key] })],
);
