import type { CallEvent } from "@/lib/event/event";
import { clientProfile } from "@/lib/measure/clients";
import { measureEvent } from "@/lib/measure/measure-event";
import { objectsOf } from "./fields";
import { type Result, shownIn } from "./turn";

/** Codex cuts longer output before the model sees it, often with no mark in the log. */
const LIMIT_BYTES = clientProfile("codex").sizeRule!.size;
const CUT = /…(\d{1,10}) (tokens|chars|bytes) truncated…/g;
/** The mark's tokens are not a tokenizer's. */
const BYTES_PER_MARKED_TOKEN = 4;

/** The result of a call's logged output. `call` already has its size if an MCP event gave the whole result. */
export function outputResult(call: CallEvent, output: unknown, line: number): Result {
  const blocks = typeof output === "string" ? [{ type: "text", text: output }] : objectsOf(output);
  const result = { content: blocks.map(({ type, text, image_url }) => toBlock(type, text, image_url)) };
  const { shownBytes: loggedBytes, showsMore } = shownIn(blocks);
  const shownBytes = Math.min(loggedBytes, LIMIT_BYTES);
  const lostBytes = blocks.reduce((sum, { text }) => sum + bytesCutFrom(text), 0);
  const sized = call.result !== undefined || call.error !== undefined;
  if (lostBytes === 0 && shownBytes === loggedBytes) {
    return { event: { ...call, ...(!sized && { result }), outcome: "inline" }, line, shownBytes, showsMore };
  }

  const logged = measureEvent({ tool: call.tool, client: call.client, model: call.model, result });
  const { res_tokens = 0, image_tokens = 0, res_bytes = 0, text_chars = 0 } = logged;
  // What was cut is taken to be like what was kept.
  const tokensOf = (bytes: number) =>
    image_tokens + Math.round(((res_tokens - image_tokens) * bytes) / loggedBytes);
  const original: Partial<CallEvent> = {
    res_bytes: res_bytes + lostBytes,
    res_tokens: tokensOf(loggedBytes + lostBytes),
    basis: lostBytes > 0 ? "size" : "content",
    image_tokens: logged.image_tokens,
    text_chars: text_chars + lostBytes,
    text_bytes: loggedBytes + lostBytes,
    text_parts: logged.text_parts,
  };
  const cut = { outcome: "truncated", delivered_tokens: tokensOf(shownBytes) } as const;
  return { event: { ...call, ...(!sized && original), ...cut }, line, shownBytes, showsMore };
}

function toBlock(type: unknown, text: unknown, url: unknown) {
  if (type !== "input_image") return { type: "text", text: typeof text === "string" ? text : "" };
  return { type: "image", data: typeof url === "string" ? url.slice(url.indexOf(",") + 1) : "" };
}

/** Codex removes the middle of a text. A mark anywhere else is one that the output quotes. */
function bytesCutFrom(text: unknown): number {
  if (typeof text !== "string" || !text.includes(" truncated…")) return 0;
  for (const { 1: count, 2: unit, index } of text.matchAll(CUT)) {
    if (Math.abs(index / text.length - 0.5) > 0.2) continue;
    return Number(count) * (unit === "tokens" ? BYTES_PER_MARKED_TOKEN : 1);
  }
  return 0;
}
