import { onTestFinished } from "vitest";
import { openContext } from "@/cli/database";
import type { IngestRecord } from "@/lib/event/event";
import { createSink } from "@/lib/store/sink";

export const NOW = Date.UTC(2026, 10, 1);

/** A real database in memory, with a pinned clock, that closes when the test ends. */
export async function testContext(records: IngestRecord[] = [], db = ":memory:") {
  const clock = { ms: NOW };
  const context = { ...(await openContext(db)), now: () => clock.ms };
  onTestFinished(() => context.store.close());
  const sink = createSink(context);
  if (records.length > 0) await sink({ records });
  return { ...context, sink, clock };
}
