import type { WriteTx } from "@/lib/store/store";
import type { TimelineRecord } from "./record";

export async function saveTimelines(_tx: WriteTx, _records: TimelineRecord[]): Promise<void> {}

export async function deleteTimelines(_tx: WriteTx, _tasks: string[]): Promise<void> {}
