import { PRICE_STEP_MS } from "@/lib/cost/prices";
import { hash53 } from "@/lib/hash";
import { readSettings } from "@/lib/settings/settings";
import { readState } from "@/lib/store/state";
import type { Context } from "@/lib/store/store";
import { storeCache } from "@/lib/store/store-cache";
import type {
  Caveats,
  Facets,
  Leaderboard,
  SizeProfile,
  SourceStatus,
  Sparkline,
  TaskDetail,
  TaskPage,
  TaskUse,
  ToolDetail,
} from "./answers";
import { caveatsOf, mayHaveCaveats } from "./caveats";
import { describeTask } from "./describe-tasks";
import { listFacets } from "./facets";
import { rankTools } from "./leaderboard";
import type { Paging } from "./paging";
import { EVERYTHING, type Query } from "./query";
import { rankTasks } from "./rank-tasks";
import { profileSizes } from "./size-profiles";
import { drawSparklines } from "./sparklines";
import { taskUseCollector } from "./task-use";
import { describeTool } from "./tool-detail";
import { withView } from "./view";

/** Several parts of a page ask for the same one. Callers do not change what they get. */
const leaderboards = storeCache<Leaderboard>({
  max: 4,
  maxSize: 20_000,
  sizeCalculation: ({ value }) => value.tools.length + 1,
});

export function leaderboard(context: Context, query: Query): Promise<Leaderboard> {
  return withView(context, query, (view) => {
    const version = [view.state.revision, view.settings, Math.floor(context.now() / PRICE_STEP_MS)];
    return leaderboards(context.store, [query], () => rankTools(view), JSON.stringify(version));
  });
}

/** Null if there are none. */
export async function caveats(context: Context, query: Query): Promise<Caveats | null> {
  if (!(await withView(context, query, async (view) => mayHaveCaveats(view)))) return null;
  const { tools, totals } = await leaderboard(context, query);
  return caveatsOf(tools, totals);
}

export function sparklines(context: Context, query: Query): Promise<Sparkline[]> {
  return withView(context, query, drawSparklines);
}

export function sizeProfiles(context: Context, query: Query): Promise<SizeProfile[]> {
  return withView(context, query, profileSizes);
}

/** The query names a server and a tool. Null if that tool has no call in it. */
export function toolDetail(context: Context, query: Query): Promise<ToolDetail | null> {
  return withView(context, query, describeTool);
}

export function taskUse(context: Context, query: Query): Promise<TaskUse[]> {
  return withView(context, query, async (view) => {
    const collector = taskUseCollector(view);
    await view.scan([collector]);
    return collector.finish();
  });
}

export function tasks(context: Context, query: Query, paging: Paging): Promise<TaskPage> {
  return withView(context, query, (view) => rankTasks(view, paging));
}

export function taskDetail(context: Context, query: Query, task: string): Promise<TaskDetail | null> {
  return withView(context, query, (view) => describeTask(view, task));
}

export function facets(context: Context): Promise<Facets> {
  return withView(context, EVERYTHING, listFacets);
}

export async function sources({ store }: Context): Promise<SourceStatus[]> {
  return (await store.read(readState)).sources;
}

/** Changes whenever stored calls or settings do. */
export function revision({ store }: Context): Promise<string> {
  return store.read(
    async (tx) => `${(await readState(tx)).revision}-${hash53(JSON.stringify(await readSettings(tx)))}`,
  );
}
