import { scaleCost, UNKNOWN_COST } from "@/lib/cost/replay";
import { formatBytes, formatCount, formatDecimal, formatShare, formatTokens } from "@/lib/format";
import type { Tool } from "@/lib/query/answers";
import { MIN_CALLS_FOR_P95 } from "@/lib/report/flags";
import type { Plan } from "@/lib/simulate/answers";
import { formatChange, relativeChange } from "./change";
import type { Outcome, PlanOutcome, ToolComparison, ToolFigures } from "./comparison";
import { ERROR_RISE, MIN_CHANGE } from "./measures";
import type { Observed } from "./observe";
import { isClearlyLarger } from "./shift";

/** Calls per task that rise by this much mean that the model comes back for what was cut. */
const REPEAT_RISE = 0.5;
const MIX_CHANGE = 0.25;

export function compareTool(
  was: Observed | undefined,
  is: Observed | undefined,
  plans: Plan[],
): Omit<ToolComparison, "server" | "tool" | "fields"> {
  const before = was ? figuresOf(was) : null;
  const after = is ? figuresOf(is) : null;
  const change = {
    p95_bytes: relativeChange(before?.p95_bytes, after?.p95_bytes),
    p95_tokens: relativeChange(before?.p95_tokens, after?.p95_tokens),
    mean_tokens: relativeChange(before?.mean_tokens, after?.mean_tokens),
    cost_per_call: relativeChange(before?.cost_per_call.cached_usd, after?.cost_per_call.cached_usd),
    calls_per_task: relativeChange(before?.calls_per_task, after?.calls_per_task),
    cost_per_task: relativeChange(before?.cost_per_task.cached_usd, after?.cost_per_task.cached_usd),
    error_rate: before && after ? after.error_rate - before.error_rate : null,
  };
  if (!was || !is || !before || !after) {
    const [outcome, verdict] = is
      ? (["only-after", "It was not called before."] as const)
      : (["only-before", "It was not called after."] as const);
    return { before, after, change, enough_calls: false, outcome, verdict, plan: null };
  }
  const enough = Math.min(before.sized, after.sized) >= MIN_CALLS_FOR_P95;
  const size = sizeOutcome(was, is, enough);
  const repeats = isTrimmedTooFar(before, after);
  const sentences = [
    repeats &&
      `Trimmed too far: the model now calls it ${formatDecimal(after.calls_per_task)} times a task, up from ${formatDecimal(before.calls_per_task)}, and its cost per task changed by ${formatChange(change.cost_per_task)}.`,
    repeats &&
      (before.tasks_assumed || after.tasks_assumed) &&
      "The tasks are assumed, so this holds only if both sides did the same work.",
    size.sentence,
    mixChange(was.tool, is.tool) > MIX_CHANGE &&
      "The mix of clients and models changed too, which moves tokens and cost. Pick one of each to rule that out.",
    !enough &&
      `Too few calls to tell: ${formatCount(before.sized)} before and ${formatCount(after.sized)} after have a size, and each side needs ${MIN_CALLS_FOR_P95}.`,
    enough &&
      (change.error_rate ?? 0) >= ERROR_RISE &&
      `Errors rose from ${formatShare(before.error_rate)} to ${formatShare(after.error_rate)} of the calls.`,
  ];
  return {
    before,
    after,
    change,
    enough_calls: enough,
    outcome: repeats ? "trimmed-too-far" : size.outcome,
    verdict: sentences.filter(Boolean).join(" "),
    plan: planOutcome(is.tool, before, after, plans),
  };
}

/** How many calls now do the work of one call before; 1 where tasks are unknown. */
function callsPerEarlierCall(before: ToolFigures, after: ToolFigures): number {
  return 1 + (relativeChange(before.calls_per_task, after.calls_per_task) ?? 0);
}

function figuresOf({ tool, use }: Observed): ToolFigures {
  const counted = tool.tokens?.count ?? 0;
  const priced = tool.mix.reduce((sum, { price, sized }) => sum + (price ? sized : 0), 0);
  const costPerCall = priced > 0 ? scaleCost(tool.cost, 1 / priced) : UNKNOWN_COST;
  // With no task id at all each call is a task of its own, which says nothing of repeats.
  const grouped =
    use && !(use.assumed > 1 && use.assumed === tool.calls && use.calls_per_task.max === 1) ? use : null;
  return {
    calls: tool.calls,
    sized: tool.calls - tool.unsized,
    p95_bytes: tool.res_bytes?.p95 ?? null,
    p95_tokens: tool.tokens?.p95 ?? null,
    mean_tokens: tool.tokens && tool.tokens.sum / counted,
    mean_billed_tokens: tool.billed_tokens === null || counted === 0 ? null : tool.billed_tokens / counted,
    cost_per_call: costPerCall,
    error_rate: tool.errors / tool.calls,
    tasks: grouped?.tasks ?? null,
    calls_per_task: grouped?.calls_per_task.mean ?? null,
    tasks_assumed: (use?.assumed ?? 0) > 0,
    cost_per_task: grouped ? scaleCost(costPerCall, grouped.calls_per_task.mean) : UNKNOWN_COST,
  };
}

/** Goes by tokens, which are what costs, and by bytes where the tokens held still. */
function sizeOutcome(
  was: Observed,
  is: Observed,
  enough: boolean,
): { outcome: Outcome; sentence: string | false } {
  const still = enough ? "no-clear-change" : "too-few-calls";
  for (const measure of ["tokens", "res_bytes"] as const) {
    const [from, to] = [was.tool[measure], is.tool[measure]];
    if (!from || !to || Math.abs(to.p95 - from.p95) <= MIN_CHANGE * from.p95) continue;
    const format = measure === "tokens" ? (tokens: number) => `${formatTokens(tokens)} tokens` : formatBytes;
    const moved = `p95 ${to.p95 > from.p95 ? "rose" : "fell"} from ${format(from.p95)} to ${format(to.p95)} (${formatChange(relativeChange(from.p95, to.p95))})`;
    if (!enough) return { outcome: still, sentence: `${moved}.` };
    const [high, low] = to.p95 > from.p95 ? [is, was] : [was, is];
    if (!isClearlyLarger(high.sizes[measure], low.sizes[measure]))
      return {
        outcome: still,
        sentence: `${moved}, which is within chance for sizes this varied. More calls would tell.`,
      };
    return { outcome: to.p95 > from.p95 ? "larger" : "smaller", sentence: `${moved}.` };
  }
  return { outcome: still, sentence: enough && `p95 stayed within ${formatShare(MIN_CHANGE)}.` };
}

/** The share of the calls that would have to move to another client or model for the two mixes to agree. */
function mixChange(before: Tool, after: Tool): number {
  return before.mix.reduce((moved, { client, model, calls }) => {
    const kept = after.mix.find((each) => each.client === client && each.model === model)?.calls ?? 0;
    return moved + Math.max(0, calls / before.calls - kept / after.calls);
  }, 0);
}

function isTrimmedTooFar(before: ToolFigures, after: ToolFigures): boolean {
  const size = relativeChange(before.mean_tokens, after.mean_tokens) ?? 0;
  const calls = callsPerEarlierCall(before, after);
  return size < -MIN_CHANGE && (calls >= 1 + REPEAT_RISE || calls * (1 + size) >= 1);
}

/** The newest of the plans that has the tool. */
function planOutcome(tool: Tool, before: ToolFigures, after: ToolFigures, plans: Plan[]): PlanOutcome | null {
  const saved = (from: number | null, to: number | null) => {
    const change = relativeChange(from, to);
    return change && -change;
  };
  for (const { id, name, items } of plans.toSorted((a, b) => b.created.localeCompare(a.created))) {
    const item = items.find((each) => each.server === tool.server && each.tool === tool.tool);
    if (!item) continue;
    const billed = after.mean_billed_tokens && after.mean_billed_tokens * callsPerEarlierCall(before, after);
    return {
      id,
      name,
      predicted: {
        tokens: item.after.tokens,
        saved_share: saved(item.before.billed_tokens, item.after.billed_tokens),
      },
      observed: { tokens: after.mean_tokens, saved_share: saved(before.mean_billed_tokens, billed) },
    };
  }
  return null;
}
