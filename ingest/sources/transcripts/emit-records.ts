import { UNKNOWN_SERVER } from "@/lib/event/event";
import { priceOfRequest } from "@/lib/timeline/bill";
import { replayResults, tokenScale } from "@/lib/timeline/measured-replay";
import {
  type CarriedResult,
  contextTokens,
  type ModelRequest,
  TIMELINE_REQUESTS,
} from "@/lib/timeline/record";
import type { SourceContext } from "../source";
import { deliveredBy, type Result, type Turn } from "./turn";

/** A context that loses this share of its tokens was compacted, whether or not the file says so. */
const SHARP_FALL = 0.2;

interface Transcript {
  turns: Turn[];
  results: Iterable<Result>;
  sessionEnds: Map<string, number>;
}

/** Hands on each call with its measured replay, then the requests of each task. */
export function emitRecords(context: SourceContext, { turns, results, sessionEnds }: Transcript): void {
  const carried = new Map<Result, CarriedResult>();
  const byTask = new Map<string, ModelRequest[]>();
  for (const turn of turns) {
    if (!byTask.has(turn.task)) byTask.set(turn.task, []);
    byTask.get(turn.task)!.push(...requestsOf(turn, carried));
  }
  const requests = [...byTask.values()].flat();
  const prices = new Map(requests.map((request) => [request, priceOfRequest(request, context.prices)]));
  const replayed = replayResults(requests, prices);

  for (const result of results) {
    const { event, line } = result;
    const sized = carried.get(result);
    const { sends = 0, usd = 0, unpriced = 0 } = (sized && replayed.get(sized)) ?? {};
    const known = sends === 0 || (unpriced === 0 && sized?.tokens !== undefined);
    event.sighting!.session_end = sessionEnds.get(event.task!);
    event.measured_sends = sends;
    event.measured_usd = known ? usd : undefined;
    context.emit(event, line);
  }
  for (const [task, all] of byTask) {
    for (let at = 0; at < all.length; at += TIMELINE_REQUESTS) {
      const requests = all.slice(at, at + TIMELINE_REQUESTS);
      context.emit({ type: "timeline", task, session_end: sessionEnds.get(task), requests }, 1);
    }
  }
}

/** Each attempt is billed, and carries the same context. */
function requestsOf(turn: Turn, carried: Map<Result, CarriedResult>): ModelRequest[] {
  const { id, ts, attempts } = turn.request!;
  const { previous, agent } = turn;
  const compacted = previous?.compacted || fellSharply(turn) || undefined;
  const parent = compacted ? undefined : previous?.request?.id;
  const results = (previous?.results ?? []).map((result) => {
    const { server = UNKNOWN_SERVER, tool } = result.event;
    if (!carried.has(result)) carried.set(result, { server, tool, tokens: deliveredBy(result.event) });
    return carried.get(result)!;
  });
  const answer = answerOf(turn);
  return attempts.map((attempt, at) => ({
    id: attempt === answer ? id : `${id}#${at}`,
    parent: attempt.aside ? undefined : parent,
    compacted: attempt.aside ? undefined : compacted,
    agent,
    ts,
    model: attempt.model,
    fast: attempt.fast,
    usage: attempt.usage,
    output_partial: attempt.output_partial,
    results: attempt.aside ? [] : results,
  }));
}

function fellSharply(turn: Turn): boolean {
  const { previous } = turn;
  const before = previous && sizeOf(previous);
  const after = sizeOf(turn);
  if (!previous || !before || after === undefined || after >= before * (1 - SHARP_FALL)) return false;
  return !previous.prompted || before - after > thinkingBefore(previous);
}

function answerOf(turn: Turn) {
  return turn.request?.attempts.findLast(({ aside }) => !aside);
}

function sizeOf(turn: Turn): number | undefined {
  const answer = answerOf(turn);
  return answer?.usage && contextTokens(answer.usage) / tokenScale(answer.model);
}

/** The most that dropping the thinking since the user's last prompt can take away. */
function thinkingBefore(last: Turn): number {
  let tokens = 0;
  for (let turn = last.previous; turn && !turn.prompted; turn = turn.previous) {
    const answer = answerOf(turn);
    if (answer?.usage) tokens += answer.usage.output / tokenScale(answer.model);
  }
  return tokens;
}
