import { expect, test } from "vitest";
import { findHeader } from "./csv-header";

test("a row with a result in it is never taken for the header", () => {
  expect(findHeader(['shop;find;ok;"{""text"":""private""}"'])).toBeUndefined();
  expect(findHeader(["server;tool;status;result"])?.names).toEqual(["server", "tool", "status", "result"]);
});
