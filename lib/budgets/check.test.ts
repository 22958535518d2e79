import { expect, it } from "vitest";
import { EVERYTHING } from "@/lib/query/query";
import { PLAIN } from "@/lib/report/terminal";
import { testContext } from "@/test/support/context";
import { checkBudgets } from "./check";
import { checkText } from "./render";

it("says when a pass rests on sizes that are only lower bounds", async () => {
  const context = await testContext([{ tool: "t", res_bytes: 1300, size_uncertain: true }]);
  const result = await checkBudgets(context, EVERYTHING, [{ server: "*", tool: "*", p95_bytes: 5000 }], null);
  expect(checkText(result, PLAIN)).toMatch(/size of 1 call is only a lower\s+bound/);
});
