import type { CallEvent } from "@/lib/event/event";
import { measureEvent } from "@/lib/measure/measure-event";

/** `measureEvent`, plus an outline for the calls that may enter their tool's sample. One per process or import. */
export function createMeasurer(): (event: CallEvent) => CallEvent {
  return measureEvent;
}
