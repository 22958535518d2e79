import { isObject } from "@/lib/json";
import { fieldNames } from "./field-names";
import type { Owners } from "./leads";
import { ANY_KEY, BOUNDS } from "./outline";

/** The values at one path. `keys` has one entry for a field, none for items, and each value's own for `*`. */
export interface Column {
  key?: string;
  keys: string[];
  values: unknown[];
  depth: number;
  owners?: Owners;
}

/** An empty object or list is a leaf. */
export function typeOf(value: unknown): "object" | "list" | "leaf" {
  if (Array.isArray(value)) return value.length > 0 ? "list" : "leaf";
  if (isObject(value)) for (const _ in value) return "object";
  return "leaf";
}

/** The column split into its objects, its lists and its leaves. */
export function variantsOf(column: Column): Column[] {
  const { key, keys, values, owners } = column;
  const types = values.map(typeOf);
  const distinct = new Set(types);
  if (distinct.size === 1) return [column];
  return Array.from(distinct, (type) => {
    const ofType = (_: unknown, index: number) => types[index] === type;
    return {
      ...column,
      keys: key === ANY_KEY ? keys.filter(ofType) : keys,
      values: values.filter(ofType),
      owners: owners && { ...owners, indexes: owners.indexes.filter(ofType) },
    };
  });
}

export function itemColumn({ values, depth, owners }: Column): Column {
  const lists = values as unknown[][];
  const items = lists.length === 1 ? (lists[0] ?? []) : lists.flat();
  const column = { keys: [], values: items, depth: depth + 1 };
  if (owners) {
    const indexes = lists.flatMap((list, index) => list.map(() => owners.indexes[index] ?? 0));
    return { ...column, owners: { ...owners, indexes } };
  }
  const isPageable = lists.length === 1 && items.length > 1;
  return isPageable
    ? { ...column, owners: { items: items.length, indexes: items.map((_, index) => index) } }
    : column;
}

/** One column for each field name, and one for all the keys that are data. */
export function fieldColumns({ key, values, depth, owners }: Column, echoes: Set<unknown>): Column[] {
  const objects = values as Record<string, unknown>[];
  const start = (name: string, keys: string[]): Column => ({
    key: name,
    keys,
    values: [],
    depth: depth + 1,
    owners: owners && { items: owners.items, indexes: [] },
  });
  const byKey = new Map<string, Column>();
  objects.forEach((object, index) => {
    for (const name in object) {
      let column = byKey.get(name);
      if (!column) {
        column = start(name, [name]);
        byKey.set(name, column);
      }
      column.values.push(object[name]);
      column.owners?.indexes.push(owners?.indexes[index] ?? 0);
    }
  });

  const names = fieldNames(byKey, {
    objects: objects.length,
    rows: key === undefined && depth > 0,
    top: depth === 0,
    echoes,
  });
  const fields: Column[] = [];
  const rest = start(ANY_KEY, []);
  for (const [name, column] of byKey) {
    if (names.has(name) && fields.length < BOUNDS.keys) fields.push(column);
    else {
      column.values.forEach((value, index) => {
        rest.keys.push(name);
        rest.values.push(value);
        rest.owners?.indexes.push(column.owners?.indexes[index] ?? 0);
      });
    }
  }
  return rest.values.length > 0 ? [...fields, rest] : fields;
}
