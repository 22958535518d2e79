/** Lists of numbers as bytes, each in the narrowest type that holds it, and readable without a copy. */

const TYPES = [Int8Array, Int16Array, Int32Array, Float64Array] as const;
const HEADER_BYTES = 16;

type Numbers = Int32Array | Float64Array;

export interface Column {
  /** Each number is `base` plus its entry here. A column of one repeated number has no entries. */
  offsets: Int8Array | Int16Array | Int32Array | Float64Array;
  base: number;
}

/** A type, a count and the base, then the entries, padded to a multiple of eight bytes. */
export function encodeColumn(values: Numbers): Uint8Array {
  let min = values[0] ?? 0;
  let max = min;
  let whole = true;
  for (let i = 0; i < values.length; i++) {
    const value = values[i]!;
    if (value < min) min = value;
    if (value > max) max = value;
    whole &&= Number.isInteger(value);
  }
  const count = min === max ? 0 : values.length;
  const base = count === 0 || (whole && min >= 2 ** 31) ? min : 0;
  const reach = Math.max(max - base, base - min);
  const type = !whole || reach >= 2 ** 31 ? 3 : reach >= 2 ** 15 ? 2 : reach >= 2 ** 7 ? 1 : 0;
  const buffer = new ArrayBuffer(byteLength(type, count));
  new Uint32Array(buffer, 0, 2).set([type, count]);
  new Float64Array(buffer, 8, 1)[0] = base;
  const offsets = new TYPES[type](buffer, HEADER_BYTES, count);
  if (count > 0 && base === 0) offsets.set(values);
  else for (let i = 0; i < count; i++) offsets[i] = values[i]! - base;
  return new Uint8Array(buffer);
}

/** Reads `count` columns that follow one another, and returns the bytes after them too. */
export function decodeColumns(data: Uint8Array, count: number): { columns: Column[]; rest: Uint8Array } {
  const bytes = data.byteOffset % 8 === 0 ? data : new Uint8Array(data);
  const buffer = bytes.buffer as ArrayBuffer;
  const header = new DataView(buffer, bytes.byteOffset);
  const columns: Column[] = [];
  let at = 0;
  while (columns.length < count) {
    const type = header.getUint32(at, true);
    const length = header.getUint32(at + 4, true);
    const offsets = new TYPES[type]!(buffer, bytes.byteOffset + at + HEADER_BYTES, length);
    columns.push({ offsets, base: header.getFloat64(at + 8, true) });
    at += byteLength(type, length);
  }
  return { columns, rest: bytes.subarray(at) };
}

/** Copies all of a column's numbers to `target`. */
export function expandColumn<Target extends Numbers>({ offsets, base }: Column, target: Target): Target {
  if (offsets.length === 0) return target.fill(base) as Target;
  target.set(offsets);
  if (base !== 0) for (let i = 0; i < target.length; i++) target[i]! += base;
  return target;
}

/** Copies the numbers in the given rows to the start of `target`, which may be `source` if the rows ascend. */
export function gather<Target extends Numbers>(source: Target, rows: Int32Array, target: Target): Target {
  for (let i = 0; i < rows.length; i++) target[i] = source[rows[i]!]!;
  return target;
}

function byteLength(type: number, count: number): number {
  return HEADER_BYTES + Math.ceil((count << type) / 8) * 8;
}
