import { TZDate } from "@date-fns/tz";

/** When a date field's day starts in a time zone, or when it ends, as ISO 8601. */
export function edgeOfDay(day: string, edge: "start" | "end", timeZone: string): string {
  const utc = new Date(day);
  const date = utc.getUTCDate() + (edge === "end" ? 1 : 0);
  return new Date(
    new TZDate(utc.getUTCFullYear(), utc.getUTCMonth(), date, timeZone).getTime(),
  ).toISOString();
}
