import fc from "fast-check";
import { expect, test } from "vitest";
import { ByteReader, ByteWriter } from "./bytes";
import { decodeColumns, encodeColumn, expandColumn } from "./columns";
import { Sketch } from "./sketch";

const sizes = fc.oneof(fc.nat(200), fc.nat(100_000), fc.integer({ min: 0, max: 2 ** 42 }));

test("every value is stood for by one within 1% that has as many binary digits", () => {
  const sketch = new Sketch();
  let worst = 0;
  for (let value = 1; value < 2 ** 52; value = Math.ceil(value * 1.0007)) {
    sketch.clear();
    for (const each of [0, value, 2 ** 53 - 1]) sketch.add(each);
    const { p50 } = sketch.stats()!;
    worst = Math.max(worst, Math.abs(p50 - value) / value);
    if (p50.toString(2).length !== value.toString(2).length) expect.fail(`${value} became ${p50}`);
  }
  expect(worst).toBeLessThan(0.01);
});

test("written and merged sketches keep exact totals, and percentiles within 1%", () => {
  fc.assert(
    fc.property(
      fc.array(fc.array(sizes, { minLength: 1, maxLength: 300, size: "max" }), {
        minLength: 1,
        maxLength: 4,
      }),
      (parts) => {
        const merged = new Sketch();
        for (const part of parts) {
          const sketch = new Sketch();
          for (const value of part) sketch.add(value);
          const writer = new ByteWriter();
          sketch.write(writer);
          merged.merge(Object.assign(new ByteReader(), { bytes: writer.bytes }), writer.length);
        }
        const sorted = parts.flat().sort((a, b) => a - b);
        const stats = merged.stats()!;
        expect(stats).toMatchObject({
          count: sorted.length,
          min: sorted[0],
          max: sorted.at(-1),
          sum: sorted.reduce((a, b) => a + b),
        });
        for (const percent of [50, 95, 99] as const) {
          const exact = sorted.find((_, index) => (index + 1) * 100 >= percent * sorted.length)!;
          expect(Math.abs(stats[`p${percent}`] - exact)).toBeLessThanOrEqual(exact * 0.01);
        }
      },
    ),
  );
});

test("a coarsened sketch still knows how many of its values have each number of binary digits", () => {
  fc.assert(
    fc.property(fc.array(sizes, { minLength: 1, maxLength: 300, size: "max" }), (values) => {
      const sketch = new Sketch();
      for (const value of values) sketch.add(value);
      sketch.coarsen();
      const writer = new ByteWriter();
      sketch.write(writer);
      const read = new Sketch();
      read.merge(Object.assign(new ByteReader(), { bytes: writer.bytes }), writer.length);
      const kept: number[] = [];
      read.forEach((value, count) => {
        kept.push(...Array(count).fill(value));
      });
      const digits = (list: number[]) =>
        list.map((value) => (value === 0 ? 0 : value.toString(2).length)).sort();
      expect(digits(kept)).toEqual(digits(values));
    }),
  );
});

test("columns come back as they went in, from any position in memory", () => {
  const time = fc.integer({ min: 1.7e12, max: 1.7e12 + 1e8 });
  const lists = fc.oneof(
    ...[fc.integer({ min: -1, max: 130 }), sizes, time, fc.maxSafeNat()].map((value) => fc.array(value)),
  );
  fc.assert(
    fc.property(fc.array(lists), fc.nat(7), (columns, shift) => {
      const bytes = Buffer.concat([
        Buffer.alloc(shift),
        ...columns.map((values) => encodeColumn(Float64Array.from(values))),
      ]);
      const decoded = decodeColumns(bytes.subarray(shift), columns.length).columns;
      expect(
        decoded.map((column, index) => [...expandColumn(column, new Float64Array(columns[index]!.length))]),
      ).toEqual(columns);
    }),
  );
});
