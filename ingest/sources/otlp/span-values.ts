import { type CallEvent, SIZE_RANK } from "@/lib/event/event";
import { isObject, isTooDeep, parseJson } from "@/lib/json";
import { measureEvent } from "@/lib/measure/measure-event";
import type { ResponseSize } from "../claude-code/size-response";
import { type Attributes, numberIn, textIn } from "./request";

const RESULT_KEYS = [
  "gen_ai.tool.call.result",
  "ai.toolCall.result",
  "output.value",
  "langfuse.observation.output",
  "mcp.response.value",
];
const ARGUMENT_KEYS = [
  "gen_ai.tool.call.arguments",
  "ai.toolCall.args",
  "input.value",
  "traceloop.entity.input",
];
const SENTRY_ARGUMENT = "mcp.request.argument.";
const SENTRY_RESULT = "mcp.tool.result.";

/** The result of a tool's span, from wherever its instrumentation puts it. */
export function resultIn(attributes: Attributes, call: CallEvent): ResponseSize {
  const body = firstIn(attributes, RESULT_KEYS);
  if (body !== undefined) return fromBody(body);
  const bytes = numberIn(attributes, "http.response.body.size");
  if (bytes) return { fields: { res_bytes: bytes }, sizeRank: SIZE_RANK.reported };
  const output = firstIn(attributes, ["traceloop.entity.output"]);
  if (output !== undefined) return fromTraceloop(output);
  return fromSentry(attributes, call) ?? { fields: {}, sizeRank: SIZE_RANK.none };
}

/** A round that asks for input, or that hands back a task, is not a call of its own. */
export function isInterim(result: unknown): boolean {
  if (!isObject(result)) return false;
  if (result.resultType === "input_required" || result.resultType === "task") return true;
  return isObject(result.task) && "taskId" in result.task && !("content" in result);
}

export function argumentsIn(attributes: Attributes): unknown {
  const given = decoded(firstIn(attributes, ARGUMENT_KEYS));
  // Traceloop wraps them.
  if (isObject(given) && "tool_name" in given && "arguments" in given) return given.arguments;
  if (given !== undefined) return given;
  const each = [...attributes].filter(([key]) => key.startsWith(SENTRY_ARGUMENT));
  if (each.length === 0) return undefined;
  return Object.fromEntries(each.map(([key, value]) => [key.slice(SENTRY_ARGUMENT.length), decoded(value)]));
}

function fromBody(body: unknown): ResponseSize {
  const value = decoded(body);
  // ContextForge keeps only the length and a preview of a long output.
  if (isObject(value) && value._truncated && typeof value._original_size === "number")
    return { fields: { res_bytes: value._original_size }, sizeRank: SIZE_RANK.notice };
  // JSON that does not parse was cut, most likely by the limit on an attribute's length.
  if (typeof body === "string" && value === body && /^\[?\{\s*"/.test(body))
    return atLeast({ res_bytes: Buffer.byteLength(body) });
  return { fields: { result: value ?? body }, sizeRank: SIZE_RANK.content };
}

/** Its MCP instrumentation records only the first block, as `{result, is_error}`. */
function fromTraceloop(output: unknown): ResponseSize {
  const value = decoded(output);
  if (!isObject(value) || !("result" in value)) return fromBody(output);
  return atLeast({ result: value.result, ...(value.is_error === true && { is_error: true }) });
}

/** Sentry records text blocks and the length of base64 data, and leaves out `structuredContent`. */
function fromSentry(attributes: Attributes, call: CallEvent): ResponseSize | undefined {
  const count = Math.min(numberIn(attributes, `${SENTRY_RESULT}content_count`) ?? 1, attributes.size);
  const prefixes = [SENTRY_RESULT, ...Array.from({ length: count }, (_, at) => `${SENTRY_RESULT}${at}.`)];
  const content: object[] = [];
  let dataBytes = 0;
  for (const prefix of prefixes) {
    const text = textIn(attributes, `${prefix}content`);
    const size = numberIn(attributes, `${prefix}data_size`);
    if (text !== undefined) content.push({ type: "text", text });
    else if (size) content.push({ type: textIn(attributes, `${prefix}content_type`), data: "" });
    dataBytes += size ?? 0;
  }
  if (content.length === 0) return undefined;
  const measured = measureEvent({ ...call, result: { content } });
  return atLeast({ ...measured, res_bytes: (measured.res_bytes ?? 0) + dataBytes });
}

function atLeast(fields: Partial<CallEvent>): ResponseSize {
  return { fields: { ...fields, size_uncertain: true }, sizeRank: SIZE_RANK.uncertain };
}

function firstIn(attributes: Attributes, keys: string[]): unknown {
  return keys
    .map((key) => attributes.get(key))
    .find((value) => value !== undefined && value !== null && value !== "");
}

/** Attributes hold JSON as text or as a structured value. */
function decoded(value: unknown): unknown {
  const parsed = typeof value === "string" ? parseJson(value) : undefined;
  return parsed && "value" in parsed && !isTooDeep(parsed) ? parsed.value : value;
}
