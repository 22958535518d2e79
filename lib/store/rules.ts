import { readDeclaredLimits } from "@/lib/definitions/documents";
import { BUILT_IN_SERVER, OUTCOMES, type Outcome } from "@/lib/event/event";
import { hash53 } from "@/lib/hash";
import { CLIENTS, clientProfile } from "@/lib/measure/clients";
import {
  billedTokens,
  deliveredTokens,
  type Limits,
  limitsFor,
  type OfferedSize,
  outcomeOf,
} from "@/lib/measure/delivery";
import { FAMILIES, familyOf, tokenRatio } from "@/lib/measure/families";
import { memoize } from "@/lib/memoize";
import type { Settings } from "@/lib/settings/settings";
import { type Calls, FLAG, OUTCOME_SHIFT, UNKNOWN } from "./calls";
import type { Series } from "./series";
import type { ReadTx } from "./store";

/** How the calls of a series are judged. A family is an index in `FAMILIES`. */
export interface SeriesRules {
  /** The family in which their tokens are stored. */
  family: number;
  limits: Limits;
}

export interface Rules {
  /** A summary that was counted under another hash is stale. */
  hash: number;
  /** Gives the same object for series of one client and model that have the same limits. */
  of(series: Series): SeriesRules;
}

const RATIOS = FAMILIES.map((from) => FAMILIES.map((to) => tokenRatio(from, to)));
const BUILT_IN_RULES = JSON.stringify([CLIENTS.map(({ evidence, ...rules }) => rules), RATIOS]);

export function familyIndex(model: string): number {
  return FAMILIES.indexOf(familyOf(model).family);
}

export async function readRules(tx: ReadTx, settings: Settings): Promise<Rules> {
  const declared = await readDeclaredLimits(tx);
  const declaredFor = new Map<string, typeof declared>();
  for (const limit of declared) declaredFor.set(limit.tool, [...(declaredFor.get(limit.tool) ?? []), limit]);
  // There can be very many series, and those that are judged alike share one object.
  const shared = memoize((client: string) =>
    memoize((model: string) =>
      memoize((builtIn: boolean) =>
        memoize((declaredChars: number | null) => ({
          family: familyIndex(model),
          limits: limitsFor(clientProfile(client), {
            tokenLimit: settings.token_limit,
            declaredChars,
            builtIn,
          }),
        })),
      ),
    ),
  );
  return {
    hash: hash53(BUILT_IN_RULES, JSON.stringify([settings.token_limit, declared])),
    of({ server, tool, client, version, model }) {
      const own = declaredFor.get(tool)?.filter((limit) => limit.server === server);
      const limit =
        own?.find((entry) => entry.version === version) ?? own?.find((entry) => entry.version === null);
      return shared(client)(model)(server === BUILT_IN_SERVER)(limit?.chars ?? null);
    },
  };
}

export const JUDGED_COLUMNS = [
  "series",
  "flags",
  "resBytes",
  "tokens",
  "imageTokens",
  "textChars",
  "textBytes",
  "textParts",
  "deliveredTokens",
] as const;

/** What the client does with one call, and what is billed for it. One object serves a whole scan. */
export class Verdict implements OfferedSize {
  tokens = 0;
  imageTokens = 0;
  textChars = 0;
  textBytes = 0;
  textParts = 0;
  isError = false;
  outcome: Outcome = "inline";
  delivered = 0;
  billed = 0;

  /** Judges a row as if its model were of `family`. False if the call's size is unknown. */
  judge(calls: Calls, row: number, rules: SeriesRules, family: number): boolean {
    const stored = calls.tokens[row]!;
    if (stored === UNKNOWN) return false;
    const flags = calls.flags[row]!;
    const ratio = RATIOS[rules.family]![family]!;
    const images = calls.imageTokens[row]!;
    const chars = calls.textChars[row]!;
    this.imageTokens = images;
    // Images cost by their pixels, so only text is rescaled.
    this.tokens = ratio === 1 ? stored : Math.round((stored - images) * ratio) + images;
    this.textChars = chars === UNKNOWN ? Math.max(0, calls.resBytes[row]!) : chars;
    this.textBytes = Math.max(this.textChars, calls.textBytes[row]!);
    this.textParts = calls.textParts[row]!;
    this.isError = (flags & FLAG.error) !== 0;

    const observed = flags >> OUTCOME_SHIFT;
    const delivered = calls.deliveredTokens[row]!;
    this.outcome = observed > 0 ? OUTCOMES[observed - 1]! : outcomeOf(this, rules.limits);
    this.delivered =
      delivered === UNKNOWN || this.outcome === "inline"
        ? deliveredTokens(this, this.outcome, rules.limits)
        : Math.min(this.tokens, Math.round(delivered * ratio));
    this.billed = billedTokens(this, this.outcome, this.delivered, rules.limits);
    return true;
  }
}
