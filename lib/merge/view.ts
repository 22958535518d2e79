import type { CallEvent, Sighting } from "@/lib/event/event";

/** What one source saw of a call. `event.ts` is absent if the source gave no time; `ts` is then that of arrival. */
export interface View {
  event: CallEvent;
  sighting: Sighting;
  ts: number;
  importId: number;
}

/** The fields that are kept. Their order is part of the storage format: add new ones at the end. */
const FIELDS = [
  "source",
  "server",
  "tool",
  "task",
  "client",
  "model",
  "req_bytes",
  "res_bytes",
  "res_tokens",
  "basis",
  "text_chars",
  "text_bytes",
  "text_parts",
  "duration_ms",
  "is_error",
  "outcome",
  "measured_sends",
  "measured_usd",
  "version",
  "task_assumed",
  "delivered_tokens",
  "image_tokens",
  "size_uncertain",
] as const satisfies (keyof CallEvent)[];

/** A view as a row, since an import stores hundreds of thousands and the names would double their size. */
export type PackedView = [
  ids: string[],
  parent: string | null,
  nameRank: number,
  sizeRank: number,
  sessionEnd: number,
  ts: number,
  timed: 0 | 1,
  importId: number,
  ...fields: unknown[],
];

export function packView({ event, sighting, ts, importId }: View): PackedView {
  const { ids, parent = null, name_rank, size_rank, session_end = 0 } = sighting;
  const timed = event.ts === undefined ? 0 : 1;
  const row: PackedView = [ids, parent, name_rank, size_rank, session_end, ts, timed, importId];
  for (const field of FIELDS) row.push(event[field] ?? null);
  while (row.at(-1) === null) row.pop();
  return row;
}

export function unpackView(row: PackedView): View {
  const [ids, parent, name_rank, size_rank, session_end, ts, timed, importId, ...values] = row;
  const event: Record<string, unknown> = timed ? { ts } : {};
  FIELDS.forEach((field, at) => {
    event[field] = values[at] ?? undefined;
  });
  const sighting = { ids, parent: parent ?? undefined, name_rank, size_rank, session_end };
  return { event: event as unknown as CallEvent, sighting, ts, importId };
}

export function firstId(view: View): string {
  return view.sighting.ids[0]!;
}

/** Views with the same identity are one report sent again. A resumed session's copy has another task. */
export function identityOf(view: View): string {
  const { source = "", task = "", task_assumed } = view.event;
  return `${source}\n${firstId(view)}\n${task_assumed ? "" : task}`;
}
