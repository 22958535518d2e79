import { sessionWithOneCall } from "@/test/support/transcripts";
import { ARGUMENTS, NOTICES, RESPONSE, RESULT, TIME, TIME_MS, TOOLS } from "./bodies";

/** Each seed is the rows of one file. */

const sent = (id: number, method: string, params = {}) => ({
  ts: TIME,
  dir: "c2s",
  msg: { jsonrpc: "2.0", id, method, params },
});
const answered = (id: number, fields: object) => ({
  ts: TIME_MS + 9,
  dir: "s2c",
  msg: { jsonrpc: "2.0", id, ...fields },
});
const _meta = { "claudecode/toolUseId": "u1", traceparent: `00-${"ab".repeat(16)}-${"1".repeat(16)}-01` };

export const RECORDINGS = [
  [
    sent(1, "initialize", { clientInfo: { name: "claude-code" } }),
    answered(1, { result: { serverInfo: { name: "shop", version: "1" } } }),
    sent(2, "tools/list"),
    answered(2, { result: { tools: TOOLS, nextCursor: "a" } }),
    sent(3, "tools/list", { cursor: "a" }),
    answered(3, { result: { tools: [] } }),
    sent(4, "tools/call", { name: "find", arguments: ARGUMENTS, _meta }),
    answered(4, { result: RESULT }),
  ],
  [
    sent(1, "tools/call", { name: "find", task: {} }),
    sent(2, "tools/call", { name: "ping" }),
    answered(2, { error: { code: -32602, message: "No." } }),
    answered(1, { result: { task: { taskId: "k", status: "working" } } }),
    sent(3, "tasks/result", { taskId: "k" }),
    answered(3, { result: RESULT }),
    sent(4, "tools/call", { name: "find" }),
    answered(4, { result: { resultType: "input_required", requestState: "r" } }),
    sent(5, "tools/call", { name: "find", requestState: "r" }),
    sent(6, "notifications/cancelled", { requestId: 5 }),
  ],
];

const kongCall = { method: "tools/call", tool_name: "find", latency: 6, response_body_size: 700 };
const nginx = {
  time_iso8601: TIME,
  http_mcp_method: "tools/call",
  http_mcp_name: "find",
  body_bytes_sent: "12",
};

export const GATEWAY_LOGS = [
  { server_id: "shop", created_at: TIME, tool_name: "find", res_bytes: 9000, response_status: "success" },
  {
    started_at: TIME_MS,
    latencies: { proxy: 1 },
    request: { id: "r" },
    service: { name: "shop" },
    ai: { mcp: { rpc: [kongCall, { ...kongCall, payload: { response: JSON.stringify(RESPONSE) } }] } },
  },
  { "mcp.method.name": "tools/call", "mcp.tool.name": "find", start_time: TIME, bytes_sent: 50, duration: 4 },
  `${TIME}\tinfo\trequest protocol=mcp mcp.method.name=tools/call mcp.target=shop gen_ai.tool.name="find all" tool_result={"content":[]} duration=12ms trace.id=t span.id=1`,
  {
    msg: "audit_event",
    type: "mcp_tool_call",
    logged_at: TIME,
    outcome: "success",
    component: "proxy",
    target: { name: "find" },
    metadata: { extra: { backend_name: "shop", duration_ms: 9, response_size_bytes: 99 } },
    data: { response: `event: message\ndata: ${JSON.stringify(RESPONSE)}\n\n` },
  },
  {
    call_type: "call_mcp_tool",
    startTime: TIME_MS / 1000,
    endTime: TIME_MS / 1000 + 0.25,
    metadata: { mcp_tool_call_metadata: { name: "find", mcp_server_name: "shop", result: RESULT } },
  },
  { Datetime: TIME_MS * 1e6, Method: "tools/call", ToolCallName: "find", ServerID: "shop", Success: false },
  { start_time: TIME, mcp_method: "tools/call", mcp_name: "find", bytes_sent: 400, response_code: 200 },
  { log: `${JSON.stringify(nginx)}\n`, stream: "stdout", time: TIME },
].map((row) => [row, row]);

export const TABLES = [
  [
    ["time", "server", "tool", "res_bytes", "duration_ms", "status", "result"],
    [TIME, "shop", "find", "1,200", "12.5", "ok", JSON.stringify(RESULT)],
    ["2026-10-15 09:00:01 +02:00", "shop", "ping", "12 KB", "1.5s", "error", ""],
  ],
  [
    ["Date", "Tool", "Size (KB)", "Tokens"],
    ["15.10.2026 09:00", "find", "1.234,5", "300"],
    ["16/10/2026 9:00:00 PM", "find", "0,5", "-"],
  ],
  [
    ["timestamp", "tool_name", "response_size"],
    ["15/Oct/2026:09:00:00 +0000", "find", "7"],
    ["Thu, 15 Oct 2026 09:00:00 GMT", "find", "1e3"],
    [String(TIME_MS), "find", "8"],
  ],
];

export const CLAUDE_CODE_TRANSCRIPTS = NOTICES.slice(0, 2).map((notice) => {
  const session = sessionWithOneCall();
  session.respond("m3", [11_112, 50], { t2: "mcp__shop__find", t3: "Bash" });
  session.result("t2", notice, { toolUseResult: RESULT.content });
  session.result("t3", RESULT.content);
  session.respond("m4", [11_162, 900]);
  session.add({ type: "system", subtype: "compact_boundary" });
  session.respond("m5", [0, 3000]);
  return session.rows;
});

const codexRow = (type: string, payload: object) => ({ timestamp: TIME, type, payload });
const codexUsage = (total: number, input_tokens: number) =>
  codexRow("event_msg", {
    type: "token_count",
    info: {
      total_token_usage: { input_tokens: total },
      last_token_usage: {
        input_tokens,
        cached_input_tokens: 900,
        output_tokens: 9,
        reasoning_output_tokens: 4,
      },
    },
  });

export const CODEX_TRANSCRIPT = [
  codexRow("session_meta", { id: "s1" }),
  codexRow("turn_context", { model: "gpt-5.5", turn_id: "turn" }),
  codexRow("response_item", {
    type: "function_call",
    call_id: "c1",
    name: "find",
    namespace: "mcp__shop",
    arguments: JSON.stringify(ARGUMENTS),
  }),
  codexUsage(1, 1000),
  codexRow("event_msg", {
    type: "mcp_tool_call_end",
    call_id: "c1",
    invocation: { server: "shop", tool: "find", arguments: ARGUMENTS },
    duration: { secs: 1, nanos: 5 },
    result: { Ok: RESULT },
  }),
  codexRow("response_item", {
    type: "function_call_output",
    call_id: "c1",
    output: "a …90 tokens truncated… b",
  }),
  codexUsage(2, 1300),
  codexRow("compacted", {}),
  codexUsage(3, 950),
];
