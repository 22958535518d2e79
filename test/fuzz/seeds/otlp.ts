import { ARGUMENTS, RESULT, TIME_MS } from "./bodies";

const NANOS = `${TIME_MS}000000`;

const attributesOf = (fields: object): object[] =>
  Object.entries(fields).map(([key, value]) => ({ key, value: anyValue(value) }));

function anyValue(value: any): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "object") return { kvlistValue: { values: attributesOf(value) } };
  if (typeof value === "number") return { intValue: value };
  return typeof value === "boolean" ? { boolValue: value } : { stringValue: value };
}

const resource = { attributes: attributesOf({ "service.name": "shop", "service.version": "1" }) };

const span = (id: number, name: string, fields: object) => ({
  traceId: "ab".repeat(16),
  spanId: String(id).repeat(16),
  parentSpanId: String(id - 1).repeat(16),
  name,
  kind: 2 + (id % 2),
  startTimeUnixNano: NANOS,
  endTimeUnixNano: `${TIME_MS + 5}000000`,
  status: { code: 1 },
  attributes: attributesOf(fields),
});

export const TRACES = [
  [
    span(1, "execute_tool find", { "gen_ai.tool.call.arguments": ARGUMENTS, "gen_ai.conversation.id": "t" }),
    span(2, "tools/call find", { "gen_ai.tool.call.result": JSON.stringify(RESULT), "mcp.session.id": "s" }),
    span(3, "POST", { "http.request.method": "POST", "http.response.body.size": 900 }),
  ],
  [
    span(1, "tools/call find", {
      "mcp.tool.result.content_count": 2,
      "mcp.tool.result.0.content": "two words",
      "mcp.tool.result.1.data_size": 400,
      "mcp.request.argument.limit": "5",
    }),
    span(2, "find.tool", { "traceloop.span.kind": "tool", "traceloop.entity.output": '{"result":"ok"}' }),
    span(3, "tool.invoke", { "tool.name": "b", "output.value": { _truncated: true, _original_size: 9000 } }),
    span(4, "claude_code.tool.execution", { tool_name: "mcp__shop__find", tool_use_id: "u1" }),
  ],
].map((spans) => ({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] }));

const logRecords = Object.entries({
  "claude_code.api_request": { request_id: "r", model: "claude-opus-4-7" },
  "claude_code.tool_result": {
    request_id: "r",
    tool_name: "mcp_tool",
    tool_use_id: "u1",
    tool_parameters: '{"mcp_server_name":"shop","mcp_tool_name":"find"}',
    tool_input: JSON.stringify(ARGUMENTS),
    tool_result_size_bytes: "1200",
    duration_ms: 4,
    success: true,
  },
  "gemini_cli.tool_call": { function_name: "find", mcp_server_name: "shop", content_length: 80 },
}).map(([name, fields]) => ({
  timeUnixNano: NANOS,
  eventName: name,
  body: anyValue(name),
  attributes: attributesOf(fields),
}));

export const LOGS = [{ resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] }];
