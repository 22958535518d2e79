import { LIMIT_TOKENS, WARNING_TOKENS } from "@/lib/measure/delivery";
import type { Tool } from "@/lib/query/answers";
import { type Billing, type Charge, charge, type SimulatedCall } from "./call";
import type { Draft } from "./draft";

/** Weighted means per call, and shares of the calls. */
export interface Totals extends Omit<Charge, "overLimit"> {
  p95: number;
  max: number;
  over10k: number;
  over25k: number;
  overLimit: number;
}

export function totalsOf(calls: SimulatedCall[], drafts: Draft[], billing: Billing): Totals {
  const charges = calls.map((call, index) => ({
    weight: call.weight,
    of: charge(call, drafts[index] ?? call.start, billing),
  }));
  const weight = charges.reduce((sum, call) => sum + call.weight, 0);
  const mean = (value: (of: Charge) => number | boolean) =>
    charges.reduce((sum, call) => sum + call.weight * Number(value(call.of)), 0) / weight;
  charges.sort((a, b) => a.of.tokens - b.of.tokens);
  let below = 0;
  const p95 = charges.find((call) => {
    below += call.weight;
    return below >= 0.95 * weight - 1e-9;
  });
  return {
    resBytes: mean((of) => of.resBytes),
    textBytes: mean((of) => of.textBytes),
    tokens: mean((of) => of.tokens),
    billedTokens: mean((of) => of.billedTokens),
    addedCalls: mean((of) => of.addedCalls),
    addedTokens: mean((of) => of.addedTokens),
    p95: p95?.of.tokens ?? 0,
    max: charges.at(-1)?.of.tokens ?? 0,
    over10k: mean((of) => of.tokens > WARNING_TOKENS),
    over25k: mean((of) => of.tokens > LIMIT_TOKENS),
    overLimit: mean((of) => of.overLimit),
  };
}

/**
 * Maps `sampled`, the sample's estimate of the calls as they are, onto the tool's exact figures. The sample's
 * error in a figure is taken to fade as a fix moves that figure away.
 */
export function calibration(sampled: Totals, tool: Tool): (totals: Totals) => Totals {
  const { tokens, res_bytes: bytes } = tool;
  if (!tokens) return (totals) => totals;
  const ratio = (exact: number, estimate: number) => (estimate > 0 ? exact / estimate : 1);
  const tokenFactor = ratio(tokens.sum / tokens.count, sampled.tokens);
  const byteFactor = bytes ? ratio(bytes.sum / bytes.count, sampled.resBytes) : 1;
  const billedFactor = ratio((tool.billed_tokens ?? 0) / tokens.count, sampled.billedTokens);
  const faded = (value: number, was: number, exact: number) =>
    value * ratio(exact, was) ** (was > 0 ? Math.min(1, value / was) ** 4 : 1);
  const share = (value: number, was: number, calls: number, persists: boolean) =>
    Math.min(
      1,
      was > 0 ? (value * calls) / tokens.count / was : value + (persists ? calls / tokens.count : 0),
    );

  return (totals) => {
    const max = faded(totals.max, sampled.max, tokens.max);
    const stillLimited = Math.min(
      1,
      sampled.overLimit > 0 ? totals.overLimit / sampled.overLimit : ratio(totals.max, sampled.max) ** 4,
    );
    const billed = tokenFactor + (billedFactor - tokenFactor) * stillLimited;
    return {
      resBytes: totals.resBytes * byteFactor,
      textBytes: totals.textBytes * byteFactor,
      tokens: totals.tokens * tokenFactor,
      billedTokens: totals.billedTokens * billed,
      addedCalls: totals.addedCalls,
      addedTokens: totals.addedTokens * billed,
      p95: Math.min(max, faded(totals.p95, sampled.p95, tokens.p95)),
      max,
      over10k: share(totals.over10k, sampled.over10k, tool.over_10k, max > WARNING_TOKENS),
      over25k: share(totals.over25k, sampled.over25k, tool.over_25k, max > LIMIT_TOKENS),
      overLimit: share(
        totals.overLimit,
        sampled.overLimit,
        tool.offloaded + tool.truncated,
        stillLimited > 0.5,
      ),
    };
  };
}
