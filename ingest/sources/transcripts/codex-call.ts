import { type CallEvent, NAME_RANK, SIZE_RANK, UNKNOWN_SERVER } from "@/lib/event/event";
import { isObject, isTooDeep } from "@/lib/json";
import { splitToolName } from "../claude-code/tool-name";
import { argumentBytes, countOf, nameOf, objectOf, type Row } from "./fields";

/** What is known of a call before its output. */
export interface Call {
  fields: Pick<CallEvent, "server" | "tool" | "req_bytes" | "duration_ms" | "is_error" | "result" | "error">;
  nameRank: number;
  sizeRank: number;
}

export const UNNAMED_CALL: Call = {
  fields: { server: UNKNOWN_SERVER, tool: "unknown" },
  nameRank: NAME_RANK.none,
  sizeRank: SIZE_RANK.content,
};

/** A call item. An MCP tool is `mcp__server__tool`, or a name in the namespace `mcp__server`. */
export function itemCall(item: Row): Call {
  const name = nameOf(item.name) ?? String(item.type).replace(/_call$/, "");
  const namespace = nameOf(item.namespace)?.replace(/__$/, "");
  const { server, tool, nameRank } = splitToolName(
    namespace?.startsWith("mcp__") ? `${namespace}__${name}` : name,
  );
  const input = item.arguments ?? item.input ?? item.action;
  const req_bytes = typeof input === "string" ? Buffer.byteLength(input) : argumentBytes(input);
  return { fields: { server, tool, req_bytes }, nameRank, sizeRank: SIZE_RANK.content };
}

/** An `mcp_tool_call_end` event, which has the server's own names and its whole result. */
export function eventCall(event: Row): Call | undefined {
  const invocation = objectOf(event.invocation);
  const [server, tool] = [nameOf(invocation.server), nameOf(invocation.tool)];
  if (!server || !tool) return undefined;
  const { secs, nanos } = objectOf(event.duration);
  const seconds = countOf(secs);
  const { Ok: ok, Err: failure } = objectOf(event.result);
  const result = isObject(ok) && !isTooDeep(event) ? ok : undefined;
  const error = typeof failure === "string" ? { message: failure } : undefined;
  return {
    fields: {
      server,
      tool,
      req_bytes: argumentBytes(invocation.arguments),
      duration_ms: seconds === undefined ? undefined : seconds * 1000 + (countOf(nanos) ?? 0) / 1e6,
      is_error: failure !== undefined || result?.isError === true,
      result,
      error,
    },
    nameRank: NAME_RANK.configKey,
    sizeRank: result ? SIZE_RANK.wire : SIZE_RANK.content,
  };
}
