import type { CallEvent } from "@/lib/event/event";
import { hash53 } from "@/lib/hash";
import { isObject, isTooDeep } from "@/lib/json";
import type { Usage } from "@/lib/timeline/record";
import type { LineReader, LineSource, SourceContext } from "../source";
import { type Call, eventCall, itemCall, UNNAMED_CALL } from "./codex-call";
import { outputResult } from "./codex-output";
import { createConversation } from "./conversation";
import { countOf, idOf, nameOf, objectOf, parseRow, type Row } from "./fields";
import { newTurn, type Turn } from "./turn";

const SOURCE = "codex-transcript";
const TYPES = new Set<unknown>(["session_meta", "turn_context", "response_item", "event_msg", "compacted"]);
const CALLS = new Set<unknown>(["function_call", "custom_tool_call", "local_shell_call", "tool_search_call"]);
const OUTPUTS = new Set<unknown>(["function_call_output", "custom_tool_call_output", "tool_search_output"]);

export const codexTranscript: LineSource = {
  name: SOURCE,
  recognises: (rows) => rows.some(({ type, payload }) => TYPES.has(type) && isObject(payload)),
  rereads: true,
  open,
};

/** Session ids sort by their start, so of two that hold a call the first made it, and no session's end is noted. */
function open(context: SourceContext): LineReader {
  const conversation = createConversation(context);
  const pending = new Map<unknown, { call: Call; turn: Turn }>();
  let session: string | undefined;
  let model: string | undefined;
  let ts: number | undefined;
  const task = () => session ?? conversation.assumedTask;
  /** The last turn whose usage is known, and the response after it, whose usage is still to come. */
  let last = newTurn(task());
  let current = newTurn(task());
  let total = "";
  /** Requests have no id. A fork repeats their running total and this, the latest id before them. */
  let landmark: string | undefined;

  function eventOf(id: string, { fields, nameRank, sizeRank }: Call): CallEvent {
    const sighting = { ids: [`use:${id}`], name_rank: nameRank, size_rank: sizeRank };
    return { ...fields, id, ts, task: task(), client: "codex", model, source: SOURCE, sighting };
  }

  /** The event comes before or after the outputs of the response's calls. Either way the next request has them. */
  function readUsage(info: Row): void {
    const running = objectOf(info.total_token_usage);
    const counts = [running.input_tokens, running.cached_input_tokens, running.output_tokens]
      .filter(Number.isFinite)
      .join();
    const usage = usageOf(objectOf(info.last_token_usage));
    const redacted = !isObject(info.last_token_usage);
    if (!ts || (isObject(info.total_token_usage) && counts === total)) return;
    total = counts;
    // The event after a compaction has no input. Without usage, only a response's calls show that it is a request.
    if (!usage && !(redacted && current.calls > 0)) return;
    const id = `codex:${hash53(landmark ?? task(), counts, JSON.stringify(usage ?? null))}`;
    const request = { id, ts, attempts: [{ model: model ?? "unknown", usage }] };
    last = Object.assign(current, { task: task(), previous: last, request });
    current = newTurn(task());
    conversation.addTurn(last);
  }

  function readItem(item: Row, line: number): void {
    if (CALLS.has(item.type)) {
      landmark = idOf(item.call_id) ?? landmark;
      pending.set(item.call_id, { call: itemCall(item), turn: current });
      current.calls++;
    } else if (OUTPUTS.has(item.type)) {
      const { call, turn } = pending.get(item.call_id) ?? { call: UNNAMED_CALL, turn: last };
      pending.delete(item.call_id);
      const id = idOf(item.call_id) ?? `${task()}:${line}`;
      conversation.addResult(id, outputResult(eventOf(id, call), outputOf(item), line), turn);
    } else if (item.type === "message" ? item.role !== "assistant" : item.type !== "reasoning") {
      disturb();
      if (item.role === "user") last.prompted = true;
    }
  }

  function readMcpEnd(event: Row, line: number): void {
    const call = eventCall(event);
    const waiting = pending.get(event.call_id);
    const id = idOf(event.call_id) ?? `${task()}:${line}`;
    if (!call || conversation.result(id)) return;
    if (waiting) waiting.call = call;
    // A script made this call, and the model sees only what the script prints.
    else
      conversation.addResult(id, {
        event: { ...eventOf(id, call), outcome: "inline" },
        line,
        shownBytes: 0,
        showsMore: false,
      });
  }

  function disturb(): void {
    last.disturbed = true;
    if (current.calls > 0) current.disturbed = true;
  }

  /** An interrupted response has no usage, but its results stay in the context. */
  function closeInterrupted(): void {
    for (const result of current.results) last.results.push(result);
    if (current.calls > 0) last.disturbed = true;
    current = newTurn(task());
  }

  function read({ type, timestamp, payload: given }: Row, line: number): void {
    const payload = objectOf(given);
    ts = conversation.timeOf(timestamp);
    // A fork repeats its parent's `session_meta` after its own.
    if (type === "session_meta") session ??= idOf(payload.id);
    else if (type === "response_item") readItem(payload, line);
    else if (type === "turn_context") {
      model = nameOf(payload.model) ?? model;
      landmark = idOf(payload.turn_id) ?? landmark;
    } else if (type === "compacted") {
      last = newTurn(task(), { compacted: true });
      current = newTurn(task());
    } else if (type !== "event_msg") disturb();
    else if (payload.type === "token_count" && payload.info) readUsage(objectOf(payload.info));
    else if (payload.type === "mcp_tool_call_end") readMcpEnd(payload, line);
    else if (payload.type === "task_started" || payload.type === "turn_aborted") closeInterrupted();
  }

  return {
    line(bytes, line) {
      const record = parseRow(bytes.toString());
      if (typeof record === "string") context.reject(line, record);
      else read(record, line);
    },
    end: conversation.end,
  };
}

/** Unlike Claude's, this input includes what was read from the cache. */
function usageOf(usage: Row): Usage | undefined {
  const input = countOf(usage.input_tokens);
  const output = countOf(usage.output_tokens);
  if (!input || output === undefined) return undefined;
  const read = Math.min(input, countOf(usage.cached_input_tokens) ?? 0);
  return { input: input - read, read, write5m: 0, write1h: 0, output };
}

/** A tool search returns definitions. */
function outputOf({ output, tools }: Row): unknown {
  const value = output ?? tools ?? "";
  if (typeof value === "string" || Array.isArray(output)) return value;
  return isTooDeep(value) ? "" : JSON.stringify(value);
}
