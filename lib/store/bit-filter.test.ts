import fc from "fast-check";
import { expect, test } from "vitest";
import { hash53 } from "@/lib/hash";
import { BitFilter, FINE, ROUGH } from "./bit-filter";

test("it has every hash that was added, even past its capacity", () => {
  fc.assert(
    fc.property(
      fc.array(fc.maxSafeNat()),
      fc.nat(40),
      fc.constantFrom(ROUGH, FINE),
      (hashes, capacity, density) => {
        const filter = new BitFilter(capacity, density);
        for (const hash of hashes) filter.add(hash);
        expect(hashes.filter((hash) => !filter.mayHave(hash) || filter.add(hash))).toEqual([]);
      },
    ),
  );
});

test.each([
  [ROUGH, 1 / 25],
  [FINE, 1 / 30_000],
])("at %o, it mistakes few others for them", (density, share) => {
  const filter = new BitFilter(30_000, density);
  for (let n = 0; n < 30_000; n++) filter.add(hash53(`in ${n}`));
  let mistakes = 0;
  for (let n = 0; n < 300_000; n++) if (filter.mayHave(hash53(`out ${n}`))) mistakes++;
  expect(mistakes / 300_000).toBeLessThan(share);
});
