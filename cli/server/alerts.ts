import { evaluateAlerts } from "@/lib/alerts/evaluate";
import { recordAttempt } from "@/lib/alerts/operations";
import { deliver } from "@/lib/alerts/post";
import { claimDue } from "@/lib/alerts/queue";
import type { Context } from "@/lib/store/store";

/** One round, which any number of replicas may run at once. It sends at most one message a channel. */
export async function runAlerts(context: Context): Promise<void> {
  await evaluateAlerts(context);
  await deliver(await claimDue(context), fetch, (key, outcome) => recordAttempt(context, key, outcome));
}
