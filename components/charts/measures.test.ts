import { expect, test } from "vitest";
import { thresholdsIn } from "./measures";

test("thresholds in bytes follow the tool's bytes per token, and are marked as estimates", () => {
  const tool = { res_bytes: { sum: 6000, count: 2 }, tokens: { sum: 3000, count: 3 } };
  expect(thresholdsIn("res_bytes", tool).map(({ value, label }) => [value, label])).toEqual([
    [30_000, "≈10k"],
    [75_000, "≈25k"],
  ]);
  expect(thresholdsIn("res_bytes", { ...tool, tokens: null })).toEqual([]);
});
