import type { IngestRecord } from "@/lib/event/event";

/** The demo's traffic, with bodies, up to `nowMs`. It is the same for the same day. */
export function* demoRecords(_nowMs: number): Generator<IngestRecord> {}
