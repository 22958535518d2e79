import { basename } from "node:path";
import type { CallEvent } from "@/lib/event/event";
import { parseTime } from "@/lib/event/fields";
import { LIMITS } from "@/lib/limits";
import { createMeasurer } from "@/lib/outline/measurer";
import type { SourceContext } from "../source";
import { billedSize } from "./billed-size";
import { emitRecords } from "./emit-records";
import { deliveredBy, type Result, type Turn } from "./turn";

/** The latest results keep their bodies for a moment, as the next request's usage often spares counting them. */
const HELD_BODIES = 3;

/** The smallest reminder that old versions of Claude Code add without logging it is about 70 tokens. */
const REMINDER = { tokens: 60, share: 0.05 };

export type Conversation = ReturnType<typeof createConversation>;

/** What either format's reader has learnt of one file. It holds sizes, and hands them on at the end. */
export function createConversation(context: SourceContext) {
  const measurer = context.measure ?? createMeasurer();
  const turns: Turn[] = [];
  const results = new Map<string, Result>();
  const held: Result[] = [];
  const sessionEnds = new Map<string, number>();
  const assumedTask = basename(context.path).slice(-LIMITS.nameChars);
  let lastMs: number | undefined;

  const measure = (result: Result) => {
    if (result.event.result !== undefined || result.event.error !== undefined)
      result.event = measurer(result.event);
  };

  return {
    /** The task of a file that names no session. */
    assumedTask,
    result: (id: string) => results.get(id),

    /** A record's time, or failing that the last one seen. */
    timeOf(timestamp: unknown): number | undefined {
      const ms = typeof timestamp === "string" || typeof timestamp === "number" ? parseTime(timestamp) : 0;
      if (ms >= LIMITS.earliestMs) lastMs = ms;
      return lastMs;
    },

    extendSession(task: string, ms: number): void {
      if (ms > (sessionEnds.get(task) ?? 0)) sessionEnds.set(task, ms);
    },

    /** Adds a turn whose request is known. `hidesReminders`: the file may not log all that entered the context. */
    addTurn(turn: Turn, hidesReminders = false): void {
      turns.push(turn);
      const billed = billedSize(turn);
      if (!billed) return;
      if (hidesReminders && !billed.result.showsMore) {
        measure(billed.result);
        const counted = deliveredBy(billed.result.event) ?? 0;
        if (billed.tokens - counted > Math.max(REMINDER.tokens, counted * REMINDER.share)) return;
      }
      applyBilled(billed.result.event, billed.tokens);
    },

    /** Adds a result that follows `turn`, or that no request carries. Of two with one id, the better sized stays. */
    addResult(id: string, result: Result, turn?: Turn): void {
      const known = results.get(id);
      if (known && known.event.sighting!.size_rank >= result.event.sighting!.size_rank) return;
      if (result.event.task === assumedTask) result.event.task_assumed = true;
      if (!known) {
        results.set(id, result);
        result.follows = turn;
        turn?.results.push(result);
      }
      held.push(known ? Object.assign(known, result) : result);
      if (held.length > HELD_BODIES) measure(held.shift()!);
    },

    end(): void {
      held.splice(0).forEach(measure);
      emitRecords(context, { turns, results: results.values(), sessionEnds });
    },
  };
}

function applyBilled(event: CallEvent, tokens: number): void {
  if (event.outcome !== "inline") {
    event.delivered_tokens = tokens;
    return;
  }
  event.res_tokens = tokens;
  event.basis = "billed";
  event.size_uncertain = undefined;
  if (event.image_tokens) event.image_tokens = Math.min(event.image_tokens, tokens);
}
