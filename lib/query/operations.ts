import type { Context } from "@/lib/store/store";
import type * as A from "./answers";
import type { Paging } from "./paging";
import type { Query } from "./query";

type Op<Args extends unknown[], R> = (context: Context, ...args: Args) => Promise<R>;
const pending = () => Promise.reject(new Error("The query engine is not in place."));

export const leaderboard: Op<[Query], A.Leaderboard> = pending;
export const sparklines: Op<[Query], A.Sparkline[]> = pending;
export const sizeProfiles: Op<[Query], A.SizeProfile[]> = pending;
export const toolDetail: Op<[Query], A.ToolDetail | null> = pending;
export const taskUse: Op<[Query], A.TaskUse[]> = pending;
export const tasks: Op<[Query, Paging], A.TaskPage> = pending;
export const taskDetail: Op<[Query, string], A.TaskDetail | null> = pending;
export const facets: Op<[], A.Facets> = pending;
export const sources: Op<[], A.SourceStatus[]> = pending;
/** Changes whenever stored calls or settings do. */
export const revision: Op<[], string> = pending;
