import { expect, test } from "vitest";
import { costVerdict } from "./verdicts";

const verdictWith = (measuredCalls: number) => {
  const cost = { cached_usd: 2, uncached_usd: 8 };
  const totals = {
    calls: 10,
    unpriced: 0,
    unsized: 0,
    cost,
    measured: { calls: measuredCalls, sends: 40, usd: 5 },
  };
  return costVerdict({ tools: [], totals } as any, 6);
};

test("the measured cost leads where nearly all calls have one", () => {
  expect(verdictWith(9).headline).toBe("Tool results cost $5.00, as measured");
  expect(verdictWith(9).detail).toMatch(/9 of 10 calls.*6 sends each: \$2.00 with caching, \$8.00 without/);
  expect(verdictWith(6).headline).toBe("Tool results cost $2.00 with caching");
  expect(verdictWith(6).detail).toContain("$5.00 for 6 calls");
});
