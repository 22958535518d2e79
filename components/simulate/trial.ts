import { type ParamChanges, withParams } from "@/components/links";
import { UserError } from "@/lib/errors";
import { parseJson } from "@/lib/json";
import type { FixInput } from "@/lib/simulate/fix";

/** The simulator's state, and how the URL spells it. */

export const VOLUME_PARAMS = ["calls_per_task", "tasks_per_month", "call_tokens"] as const;

export type Trial = { fixes: FixInput[] } & Partial<Record<(typeof VOLUME_PARAMS)[number], number>>;
export type ToolName = { server: string; tool: string };
export type ToolTrial = Trial & ToolName;

type Params = Pick<URLSearchParams, "get">;

function readList<T>(params: Params, name: string): T[] {
  const parsed = parseJson(params.get(name) || "[]");
  if ("value" in parsed && Array.isArray(parsed.value)) return parsed.value;
  throw new UserError(`${name}: must be a JSON list. The link may have been cut short.`);
}

/** The page checks these two against the API's schemas before the browser relies on them. */
export function readTrial(params: Params): Trial {
  const given = VOLUME_PARAMS.filter((name) => params.get(name));
  return {
    fixes: readList(params, "fixes"),
    ...Object.fromEntries(given.map((name) => [name, Number(params.get(name))])),
  };
}

/** The rest of the plan: the fixes of tools other than the one in view. */
export function readOthers(params: Params): ToolTrial[] {
  return readList(params, "others");
}

export function trialParams(trial: Trial & Partial<ToolTrial>, others?: ToolTrial[]): ParamChanges {
  const list = (items: unknown[]) => (items.length > 0 ? JSON.stringify(items) : null);
  return {
    ...(trial.tool !== undefined && { server: trial.server, tool: trial.tool }),
    fixes: list(trial.fixes),
    ...Object.fromEntries(VOLUME_PARAMS.map((name) => [name, trial[name]])),
    ...(others && { others: list(others) }),
  };
}

export function simulatorPath(trial: ToolTrial, others?: ToolTrial[]): string {
  return withParams("/simulate", trialParams(trial, others));
}

export function planPath({ id }: { id: string }): string {
  return `/plans/${encodeURIComponent(id)}`;
}
