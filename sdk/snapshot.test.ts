import fc from "fast-check";
import { expect, test } from "vitest";
import { snapshot } from "./snapshot";

test("a snapshot has the JSON of its value", () => {
  const value = fc.anything({
    key: fc.oneof(fc.string(), fc.constant("__proto__")),
    withDate: true,
    withMap: true,
    withBoxedValues: true,
    withNullPrototype: true,
    withSparseArray: true,
    withTypedArray: true,
  });
  fc.assert(
    fc.property(value, (field) => {
      expect(JSON.stringify(snapshot({ field }))).toBe(JSON.stringify({ field }));
    }),
  );
});

test("a snapshot holds only JSON values, and later changes miss it", () => {
  const value = { rows: [{ at: new Date(0), gone: undefined, ratio: Number.NaN }] };
  const copy = snapshot(value);
  value.rows[0]!.at.setTime(1);
  value.rows.length = 0;
  expect(copy).toStrictEqual({ rows: [{ at: "1970-01-01T00:00:00.000Z", ratio: null }] });
});
