import fc from "fast-check";
import { expect, test } from "vitest";
import { packPiece, unpackPiece } from "./pack-piece";
import { emptyPiece } from "./piece";

test("records of any mix of fields come back as they were", () => {
  const figure = fc.oneof(fc.integer(), fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }));
  const value = fc.oneof(figure, fc.string({ maxLength: 2 }), fc.boolean(), fc.array(fc.nat()));
  const record = fc.dictionary(fc.constantFrom("id", "tool", "ts", "outline"), value);
  fc.assert(
    fc.property(fc.array(record), (records: any[]) => {
      const piece = { ...emptyPiece(), records, lines: records.map((_, index) => index + 1), bytes: 7 };
      expect(unpackPiece(structuredClone(packPiece(piece)))).toEqual(piece);
    }),
  );
});
