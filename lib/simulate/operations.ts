import type { Query } from "@/lib/query/query";
import type { Context } from "@/lib/store/store";
import type { FieldBreakdown, Plan, ServerWhatIfs, Simulation } from "./answers";

type Op<Args extends unknown[], R> = (context: Context, ...args: Args) => Promise<R>;
const pending = () => Promise.reject(new Error("The simulator is not in place."));

export const fieldBreakdown: Op<[Query], FieldBreakdown | null> = async () => null;
export const simulate: Op<[Query, unknown], Simulation> = pending;
export const serverWhatIfs: Op<[Query, unknown], ServerWhatIfs> = pending;
export const savePlan: Op<[Query, unknown], Plan> = pending;
export const plans: Op<[], Plan[]> = async () => [];
export const plan: Op<[string], Plan | null> = async () => null;
export const deletePlan: Op<[string], void> = pending;
