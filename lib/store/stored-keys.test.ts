import fc from "fast-check";
import { expect, test } from "vitest";
import { runUpkeepStep } from "@/lib/upkeep/steps";
import { testContext } from "@/test/support/context";
import { DAY, START } from "@/test/support/exact";
import { seeded } from "@/test/support/random";
import { createSink } from "./sink";

test("in any order of batches and writers, an event is accepted the first time that its id and time meet", async () => {
  const event = fc.record({
    tool: fc.constant("t"),
    id: fc.constantFrom("a", "b", "c"),
    ts: fc.constantFrom(0, 1, 2, DAY - 1, DAY, 9 * DAY).map((ms) => START + ms),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(1), fc.array(event, { maxLength: 5 }))), async (batches) => {
      const context = await testContext();
      const writers = [context.sink, createSink(context)];
      const seen = new Set<string>();
      for (const [writer, records] of batches) {
        const before = seen.size;
        for (const { id, ts } of records) seen.add(`${id} ${ts}`);
        const accepted = seen.size - before;
        expect(await writers[writer]!({ records })).toMatchObject({
          accepted,
          duplicates: records.length - accepted,
        });
      }
    }),
    { numRuns: 40 },
  );
});

test("a repeat is found in a sealed block, also once that block has a filter, and a near miss is not", async () => {
  const random = seeded(3);
  const events = Array.from({ length: 75_000 }, (_, index) => ({
    tool: "t",
    id: String(index % 1000),
    // Even, distinct for each id, and in no order.
    ts: START + 2 * (75 * random.below(DAY / 75) + Math.floor(index / 1000)),
  }));
  const context = await testContext(events);
  while (await runUpkeepStep(context, true));
  for (let round = 0; round < 30; round++) {
    const old = events[2500 * round]!;
    const records = [{ ...old, ts: old.ts + 1 }, old, { ...old, id: "other" }];
    expect(await context.sink({ records })).toMatchObject({ accepted: 2, duplicates: 1 });
  }
  expect(await context.sink({ records: events })).toMatchObject({ accepted: 0, duplicates: 75_000 });
});
