import type { CallEvent } from "@/lib/event/event";

/** The event with its values turned into sizes and dropped. One without values comes back as it is. */
export function measureEvent(event: CallEvent): CallEvent {
  const { arguments: args, result, error, ...sizes } = event;
  const body = result ?? error;
  if (args !== undefined) sizes.req_bytes ??= Buffer.byteLength(JSON.stringify(args));
  if (body !== undefined) sizes.res_bytes = Buffer.byteLength(JSON.stringify(body));
  return sizes;
}
