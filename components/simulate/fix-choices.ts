import { LIMITS } from "@/lib/limits";
import type { FixInput } from "@/lib/simulate/fix";
import type { NumberRule } from "./number-field";

type FixName = FixInput["fix"];

export interface FixChoice {
  /** The fix as it is when first ticked. */
  start: FixInput;
  label: string;
  inputs?: Record<string, NumberRule>;
  /** It needs no outline of the results. */
  bySize?: boolean;
}

const amount = (label: string): NumberRule => ({ label, min: 1, max: LIMITS.size, whole: true });
const followUps = (label: string): NumberRule => ({ label, max: 100_000 });

/** Every fix but `fields` and `drop`, which are made by ticking fields. */
export const FIX_GROUPS: { title: string; choices: FixChoice[] }[] = [
  {
    title: "Same content, fewer tokens",
    choices: [
      { start: { fix: "single-copy" }, label: "Send one copy, not two" },
      { start: { fix: "minify" }, label: "Minify the JSON" },
      { start: { fix: "unescape" }, label: "Unescape \\uXXXX" },
      { start: { fix: "table" }, label: "Write the list as a table" },
    ],
  },
  {
    title: "Less at first, more on request",
    choices: [
      {
        start: { fix: "page", limit: 10 },
        label: "Page the list",
        inputs: { limit: amount("Page size"), follow_ups: followUps("Further pages asked for") },
      },
      {
        start: { fix: "concise" },
        label: "Answer concisely by default",
        inputs: { detail_rate: { label: "Asked again in detail, %", percent: true } },
      },
      {
        start: { fix: "link" },
        label: "Return a link",
        inputs: {
          over_chars: { ...amount("Past, in characters"), min: 0 },
          fetch_rate: { label: "Links then read, %", percent: true },
        },
      },
    ],
  },
  {
    title: "Less content",
    choices: [
      { start: { fix: "drop-opaque" }, label: "Drop URLs and opaque ids" },
      { start: { fix: "drop-base64" }, label: "Drop base64 from the text" },
      { start: { fix: "short-errors" }, label: "Drop stack traces" },
      {
        start: { fix: "truncate", chars: 20_000 },
        label: "Cut long results",
        inputs: { chars: amount("Characters kept"), follow_ups: followUps("Further parts asked for") },
      },
    ],
  },
  {
    title: "By size alone",
    choices: [
      {
        start: { fix: "target", tokens: 5000 },
        label: "Aim for a target size",
        inputs: { tokens: amount("Target, in tokens") },
        bySize: true,
      },
      {
        start: { fix: "raise-limit", chars: 200_000 },
        label: "Declare a higher limit",
        inputs: { chars: amount("maxResultSizeChars") },
        bySize: true,
      },
    ],
  },
];

/** The order in which a server would apply them: reshape a result first, and cut what is left. */
const ORDER: Record<FixName, number> = {
  "single-copy": 0,
  unescape: 1,
  minify: 2,
  "drop-base64": 3,
  "short-errors": 3,
  "drop-opaque": 3,
  fields: 4,
  drop: 5,
  concise: 6,
  table: 7,
  page: 8,
  truncate: 9,
  link: 10,
  target: 11,
  "raise-limit": 12,
};

/** `fixes` with `added` in place of any of the same name. */
export function withFixes(fixes: FixInput[], added: FixInput[]): FixInput[] {
  return [
    ...withoutFixes(
      fixes,
      added.map(({ fix }) => fix),
    ),
    ...added,
  ].sort((a, b) => ORDER[a.fix] - ORDER[b.fix]);
}

export function withoutFixes(fixes: FixInput[], names: FixName[]): FixInput[] {
  return fixes.filter(({ fix }) => !names.includes(fix));
}
