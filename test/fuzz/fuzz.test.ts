import { expect, test } from "vitest";
import { fuzzRound, ROUND_INPUTS } from "./round";
import { TARGETS } from "./targets";

test.each(Object.keys(TARGETS))("%s: a damaged input is used or refused, and does no harm", async (name) => {
  const { used, faults } = await fuzzRound(name, Number(process.env.FUZZ_SEED ?? 4747));
  expect(faults).toEqual([]);
  // Seeds that a parser no longer understands would test only its first check.
  expect(used).toBeGreaterThan(ROUND_INPUTS / 20);
});
