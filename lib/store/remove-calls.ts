import { addCallBlock, readCalls } from "./call-blocks";
import { type Calls, rowsWhere, takeCalls } from "./calls";
import { dayOf } from "./days";
import type { Snapshot } from "./snapshot";
import type { Block, WriteTx } from "./store";
import { updateDay } from "./summarise";

/**
 * Writes blocks again without the matching calls, and recounts the days that lost any.
 * `removed` sees each block's losses. The caller saves the state.
 */
export async function removeCalls(
  tx: WriteTx,
  snapshot: Snapshot,
  blocks: Block[],
  matches: (calls: Calls, row: number) => boolean,
  removed?: (calls: Calls) => Promise<void>,
): Promise<void> {
  const days = new Set<number>();
  for (const block of blocks) {
    if (block.kind === "summary") continue;
    const calls = await readCalls(tx, [block]);
    const kept = rowsWhere(calls.length, (row) => !matches(calls, row));
    if (kept.length === calls.length) continue;
    await tx.removeBlocks([block.id]);
    if (kept.length > 0) await addCallBlock(tx, block.kind, takeCalls(calls, kept));
    await removed?.(
      takeCalls(
        calls,
        rowsWhere(calls.length, (row) => matches(calls, row)),
      ),
    );
    if (block.kind === "calls") {
      days.add(dayOf(block.firstMs));
    } else {
      snapshot.state.logCalls -= calls.length - kept.length;
      if (kept.length === 0) snapshot.state.logBlocks--;
    }
  }
  for (const day of days) await updateDay(tx, day, snapshot);
}
