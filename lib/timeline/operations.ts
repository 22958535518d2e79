import { readSettings } from "@/lib/settings/settings";
import type { Context } from "@/lib/store/store";
import type { TaskTimeline } from "./answers";
import { readRequests } from "./documents";
import { summarise } from "./summarise";

/** A task's context request by request and its bill, or null if no transcript shows it. */
export function taskTimeline({ store }: Context, task: string): Promise<TaskTimeline | null> {
  return store.read(async (tx) => {
    const { requests, repeated } = await readRequests(tx, task);
    return requests.length > 0 ? summarise(task, requests, repeated, (await readSettings(tx)).prices) : null;
  });
}
