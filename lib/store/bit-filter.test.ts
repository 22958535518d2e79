import fc from "fast-check";
import { expect, test } from "vitest";
import { hash53 } from "@/lib/hash";
import { BitFilter } from "./bit-filter";

test("it has every hash that was added, even past its capacity", () => {
  fc.assert(
    fc.property(
      fc.array(fc.maxSafeNat()),
      fc.nat(40),
      fc.constantFrom(8, 20, 64),
      (hashes, capacity, bits) => {
        const filter = new BitFilter(capacity, bits);
        for (const hash of hashes) filter.add(hash);
        expect(hashes.filter((hash) => !filter.mayHave(hash) || filter.add(hash))).toEqual([]);
      },
    ),
  );
});

test.each([
  [8, 1 / 25],
  [20, 1 / 3000],
])("with %i bits for each, it mistakes few others for them", (bits, share) => {
  const filter = new BitFilter(30_000, bits);
  for (let n = 0; n < 30_000; n++) filter.add(hash53(`in ${n}`));
  let mistakes = 0;
  for (let n = 0; n < 300_000; n++) if (filter.mayHave(hash53(`out ${n}`))) mistakes++;
  expect(mistakes / 300_000).toBeLessThan(share);
});
