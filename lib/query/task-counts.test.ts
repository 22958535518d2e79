import { expect, test } from "vitest";
import { TaskCounts } from "./task-counts";

test("counts survive the table's growth, and only tasks below a tool's bound are left", () => {
  const belowHash = Float64Array.of(2 ** 53, 2 ** 53);
  const counts = new TaskCounts(belowHash);
  const hashOf = (task: number) => task * 2 ** 40 + task;
  for (let round = 0; round < 3; round++) {
    for (let task = 1; task <= 5000; task++)
      for (const tool of [0, 1]) expect(counts.add(tool, hashOf(task), tool + 1)).toBe(round === 0);
  }
  belowHash[1] = hashOf(101);
  const calls: number[][] = [[], []];
  counts.visitAll((tool, _, count) => calls[tool]!.push(count));
  expect(calls).toEqual([Array(5000).fill(3), Array(100).fill(6)]);
});
