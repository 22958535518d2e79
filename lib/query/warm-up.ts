import { readState } from "@/lib/store/state";
import type { Context } from "@/lib/store/store";
import { EVERYTHING } from "./query";
import { readTotals } from "./summaries";
import { withView } from "./view";

/** Returns a step to repeat. Once events pause, it reads any new summaries, so that the next query finds them cached. */
export function createWarmUp(): (context: Context) => Promise<void> {
  let lastRevision: number | undefined;
  let warmed = "";
  return async (context) => {
    const [{ revision }, summaries] = await context.store.read(
      async (tx) => [await readState(tx), await tx.blocks({ kind: "summary" })] as const,
    );
    const paused = revision === (lastRevision ?? revision);
    lastRevision = revision;
    const ids = summaries.map(({ id }) => id).join();
    if (!paused || ids === warmed) return;
    warmed = ids;
    await withView(context, EVERYTHING, (view) => readTotals(view, "tool"));
  };
}
