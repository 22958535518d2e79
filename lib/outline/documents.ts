import type { CallEvent } from "@/lib/event/event";
import type { WriteTx } from "@/lib/store/store";

/** A stored call that came with an outline. A call merged from several sources can be offered more than once. */
export interface Sampled {
  event: CallEvent;
  ts: number;
  importId: number;
}

export async function saveSamples(_tx: WriteTx, _calls: Sampled[]): Promise<void> {}

export async function deleteSamples(
  _tx: WriteTx,
  _matches: (sample: { server: string; ts: number; importId: number }) => boolean,
): Promise<void> {}
