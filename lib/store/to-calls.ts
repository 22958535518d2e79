import { BASES, type CallEvent, OUTCOMES, UNKNOWN_SERVER } from "@/lib/event/event";
import { hash53 } from "@/lib/hash";
import { clientProfile } from "@/lib/measure/clients";
import { familyOf, tokensFromBytes } from "@/lib/measure/families";
import { memoize } from "@/lib/memoize";
import type { Placed } from "@/lib/merge/merge-sightings";
import { allocateCalls, BASIS_SHIFT, type Calls, FLAG, NO_TASK, OUTCOME_SHIFT, UNKNOWN } from "./calls";
import type { Series, SeriesTable } from "./series";

/** A call on its way in. `keyFlag` says how duplicates of it are found: one of the key flags, or 0. */
export interface Arrival extends Placed {
  keyFlag: number;
  series: number;
}

export function createSeriesOf(): (event: CallEvent) => Series {
  const usualModel = memoize((client: string) => clientProfile(client).usualModel);
  return ({ server = UNKNOWN_SERVER, tool, client = "", version = "", model = usualModel(client) }) => ({
    server,
    tool,
    client,
    version,
    model,
  });
}

export function taskHash(task: string): number {
  return hash53(task) || 1;
}

/** Measured events as columns. */
export function toCalls(arrivals: Arrival[], table: SeriesTable): Calls {
  const calls = allocateCalls(arrivals.length);
  const family = memoize((model: string) => familyOf(model).family);
  const positionOf = memoize((task: string) => calls.taskNames.push(task) - 1);
  for (let row = 0; row < arrivals.length; row++) {
    const { event, ts, key, keyFlag, importId, series } = arrivals[row]!;
    const tokens =
      event.res_tokens ??
      (event.res_bytes === undefined
        ? UNKNOWN
        : tokensFromBytes(event.res_bytes, family(table.list[series]!.model)));
    const basis = event.res_tokens === undefined ? "size" : (event.basis ?? "reported");
    calls.ts[row] = ts;
    calls.key[row] = key;
    calls.series[row] = series;
    calls.task[row] = event.task === undefined ? NO_TASK : positionOf(event.task);
    calls.flags[row] =
      keyFlag |
      (event.is_error ? FLAG.error : 0) |
      (event.size_uncertain ? FLAG.uncertain : 0) |
      (event.task_assumed || event.task === undefined ? FLAG.taskAssumed : 0) |
      (BASES.indexOf(basis) << BASIS_SHIFT) |
      (event.outcome ? (OUTCOMES.indexOf(event.outcome) + 1) << OUTCOME_SHIFT : 0);
    calls.resBytes[row] = event.res_bytes ?? UNKNOWN;
    calls.reqBytes[row] = event.req_bytes ?? UNKNOWN;
    calls.durationUs[row] = event.duration_ms === undefined ? UNKNOWN : Math.round(event.duration_ms * 1000);
    calls.tokens[row] = tokens;
    calls.imageTokens[row] = Math.min(event.image_tokens ?? 0, Math.max(tokens, 0));
    calls.textChars[row] = event.text_chars ?? UNKNOWN;
    calls.textBytes[row] = event.text_bytes ?? UNKNOWN;
    calls.textParts[row] = event.text_parts ?? 1;
    calls.deliveredTokens[row] = event.delivered_tokens ?? UNKNOWN;
    calls.measuredSends[row] = event.measured_sends ?? UNKNOWN;
    calls.measuredNanoUsd[row] =
      event.measured_usd === undefined ? UNKNOWN : Math.round(event.measured_usd * 1e9);
    calls.importId[row] = importId;
  }
  calls.taskHashes = Float64Array.from(calls.taskNames, (task, at) =>
    at === NO_TASK ? NO_TASK : taskHash(task),
  );
  return calls;
}
