import fc from "fast-check";
import { expect, test } from "vitest";
import { fromSegment, toolPath, withFilters, withParams } from "./links";

const name = fc.oneof(
  fc.string({ unit: "grapheme", minLength: 1 }),
  fc.string({ unit: fc.constantFrom(...".~/%2e\\?#"), minLength: 1, maxLength: 4 }),
);

test("any name survives a browser's reading of its path", () => {
  fc.assert(
    fc.property(name, name, (server, tool) => {
      const { pathname } = new URL(withParams(toolPath({ server, tool }), {}), "http://localhost");
      expect(pathname.split("/").slice(1).map(fromSegment)).toEqual(["tools", server, tool]);
    }),
    {
      numRuns: 1000,
      examples: [
        ["..", "."],
        ["~..", "~"],
      ],
    },
  );
});

test("ordinary names are their own segments", () => {
  expect(toolPath({ server: "git.hub", tool: "list_issues" })).toBe("/tools/git.hub/list_issues");
});

test("a name that was cut inside a character still gets a link", () => {
  expect(toolPath({ server: "s", tool: "a\ud83d" })).toBe("/tools/s/a%EF%BF%BD");
});

test("a link keeps the filters and the scenario, but not one page's own state", () => {
  const current = new URLSearchParams("range=7d&sends=3&server=a&q=list&sort=cost&offset=100&tool=t");
  expect(withFilters("/tasks", current)).toBe("/tasks?range=7d&server=a&sends=3");
  expect(withFilters("/?server=b&range=#top", current)).toBe("/?server=b&sends=3#top");
});
