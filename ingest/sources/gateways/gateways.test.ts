import { expect, test } from "vitest";
import { importText, jsonLines } from "@/test/support/import";

const TIME = "2026-10-15T09:00:00.000Z";
const ts = Date.parse(TIME);
const RESULT = { content: [{ type: "text", text: "two words" }] };
const RESULT_BYTES = '{"content":[{"type":"text","text":"two words"}]}'.length;
const RESPONSE = { jsonrpc: "2.0", id: 1, result: RESULT };

test("a request log with NodeFlare's names", async () => {
  const row = { server_id: "crm", created_at: TIME, duration_ms: 12, req_bytes: 80, res_bytes: 9000 };
  const { events, ignored, rejected } = await importText(
    jsonLines(
      { ...row, id: 1, tool_name: "find", response_status: "success" },
      { ...row, id: 2, tool_name: null },
      { ...row, id: 3, tool_name: "find", method: "prompts/get" },
      { ...row, id: 4, tool_name: "find", response_status: "error", res_bytes: null },
    ),
  );
  expect(events).toMatchObject([
    {
      source: "request-log",
      server: "crm",
      tool: "find",
      ts,
      req_bytes: 80,
      res_bytes: 9000,
      is_error: false,
    },
    { is_error: true },
  ]);
  expect([events[1]!.res_bytes, ignored, rejected]).toEqual([undefined, 2, 0]);
});

test("Kong, with several calls in a row and a payload that beats the reported size", async () => {
  const call = { method: "tools/call", tool_name: "find", latency: 6, response_body_size: 700 };
  const rpc = [
    call,
    { method: "tools/list" },
    { ...call, payload: { response: JSON.stringify(RESPONSE) } },
    { ...call, payload: { response: '{"jsonrpc":"2.0","res' }, error: "boom" },
  ];
  const { events, calls, ignored } = await importText(
    jsonLines(
      { started_at: ts, latencies: { proxy: 1 }, request: { id: "r0" } },
      {
        started_at: ts,
        request: { id: "r1" },
        service: { name: "crm" },
        ai: { mcp: { mcp_session_id: "s", rpc } },
      },
    ),
  );
  expect(events).toMatchObject([
    { source: "kong", server: "crm", tool: "find", task: "s", ts, duration_ms: 6, res_bytes: 700 },
    { res_bytes: RESULT_BYTES, basis: "content" },
    { res_bytes: 700, is_error: true },
  ]);
  expect([calls, ignored]).toEqual([3, 1]);
});

test("Envoy AI Gateway, which says what to add when the tool's name is not logged", async () => {
  const row = {
    "mcp.method.name": "tools/call",
    "mcp.provider.name": "crm",
    "mcp.session.id": null,
    start_time: TIME,
    duration: 40,
    bytes_received: 90,
    bytes_sent: 5000,
    response_code: 200,
  };
  const { events, problems } = await importText(
    jsonLines({ ...row, "mcp.tool.name": "find" }, { ...row, "mcp.method.name": null }, row),
  );
  expect(events).toMatchObject([
    { server: "crm", tool: "find", ts, duration_ms: 40, req_bytes: 90, res_bytes: 5000 },
  ]);
  expect(problems).toEqual([[3, expect.stringContaining("mcp_tool_name")]]);
});

test("agentgateway's text and JSON lines", async () => {
  const start = `${TIME}\tinfo\trequest http.path=/mcp?a=b http.status=200 protocol=mcp`;
  const { events, ignored, rejected } = await importText(
    [
      `${TIME}\tinfo\tapp\tserving on port=3000`,
      `${start} mcp.method=tools/list duration=1ms`,
      `${start} mcp.method.name=tools/call mcp.target=crm gen_ai.tool.name="find all" tool_result=${JSON.stringify(RESULT)} mcp.session.id=s duration=12ms`,
      `gateway-1  | ${start} mcp.method.name=tools/call mcp.target=crm gen_ai.tool.name=b mcp.error.code=-32602 trace.id=t span.id=1`,
      JSON.stringify({
        level: "info",
        time: TIME,
        scope: "request",
        "mcp.method.name": "tools/call",
        "mcp.target": "crm",
        "gen_ai.tool.name": "c",
        duration: "1.5s",
      }),
    ].join("\n"),
  );
  expect(events).toMatchObject([
    { server: "crm", tool: "find all", ts, task: "s", duration_ms: 12, res_bytes: RESULT_BYTES },
    { tool: "b", is_error: true, task: "t", sighting: { ids: ["span:t:1:b"] } },
    { tool: "c", duration_ms: 1500 },
  ]);
  expect([events[2]!.res_bytes, ignored, rejected]).toEqual([undefined, 2, 0]);
});

test("ToolHive's size counts only with a whole response", async () => {
  const row = (response_size_bytes: number, response?: unknown) => ({
    msg: "audit_event",
    type: "mcp_tool_call",
    logged_at: TIME,
    outcome: "success",
    component: "proxy",
    target: { name: "find" },
    metadata: { extra: { backend_name: "crm", duration_ms: 9, response_size_bytes } },
    data: { response },
  });
  const { events, rejected } = await importText(
    jsonLines(
      { level: "INFO", msg: "started" },
      row(0),
      row(15, "event: message\n"),
      row(80, RESPONSE),
      row(99, `event: message\ndata: ${JSON.stringify(RESPONSE)}\n\n`),
      row(50, { jsonrpc: "2.0", result: { resultType: "input_required" } }),
    ),
  );
  expect(events.map(({ res_bytes }) => res_bytes)).toEqual([
    undefined,
    undefined,
    RESULT_BYTES,
    RESULT_BYTES,
  ]);
  expect([events[0], rejected]).toMatchObject([{ server: "crm", tool: "find", ts, duration_ms: 9 }, 0]);
});

test("LiteLLM, where a cut result is a lower bound", async () => {
  const row = (result?: unknown) => ({
    call_type: "call_mcp_tool",
    model: "MCP: find",
    startTime: ts / 1000,
    endTime: ts / 1000 + 0.25,
    response: {},
    metadata: { mcp_tool_call_metadata: { name: "find", mcp_server_name: "crm", result } },
  });
  const cut = {
    content: [
      { type: "text", text: "two ... (litellm_truncated skipped 5000 chars. See the docs.) ...words" },
    ],
  };
  const { events } = await importText(
    jsonLines(row(RESULT), row(cut), row(), { ...row(), call_type: "acompletion" }),
  );
  expect(events.map(({ res_bytes, size_uncertain }) => [res_bytes, size_uncertain])).toEqual([
    [RESULT_BYTES, undefined],
    [RESULT_BYTES + 5000, true],
    [undefined, undefined],
  ]);
  expect(events[0]).toMatchObject({ server: "crm", tool: "find", ts, duration_ms: 250 });
  expect(events[0]!.model).toBeUndefined();
});

test("Cloudflare portals have no size", async () => {
  const row = {
    Datetime: ts * 1e6,
    Method: "tools/call",
    ToolCallName: "find",
    ServerID: "crm",
    SessionID: "s",
    Success: false,
    ServerResponseDurationMs: 30,
  };
  const { events } = await importText(jsonLines(row, { ...row, Method: "tools/list", ToolCallName: "" }));
  expect(events).toMatchObject([
    { server: "crm", tool: "find", task: "s", ts, is_error: true, duration_ms: 30 },
  ]);
  expect(events[0]!.res_bytes).toBeUndefined();
});

test("Envoy's access log, where a missing size is unknown and --map adds to the adapter", async () => {
  const row = {
    start_time: TIME,
    mcp_method: "tools/call",
    mcp_name: "find",
    bytes_sent: 400,
    duration: 7,
    response_code: 200,
    route: "crm",
  };
  const { events } = await importText(
    jsonLines(
      row,
      { ...row, response_code: 202, bytes_sent: 8 },
      { ...row, response_code: 0, bytes_sent: 0 },
      { ...row, mcp_method: "resources/read" },
      { ...row, mcp_method: "-", mcp_name: "-" },
    ),
    { map: { server: "route" } },
  );
  expect(events.map(({ res_bytes, is_error }) => [res_bytes, is_error])).toEqual([
    [400, false],
    [undefined, undefined],
    [undefined, true],
  ]);
  expect(events[0]).toMatchObject({ source: "envoy", server: "crm", duration_ms: 7 });
});

test("a gateway's lines inside Docker's log file", async () => {
  const line = JSON.stringify({
    time_iso8601: TIME,
    http_mcp_method: "tools/call",
    http_mcp_name: "find",
    body_bytes_sent: "12",
  });
  const { events } = await importText(jsonLines({ log: `${line}\n`, stream: "stdout", time: TIME }));
  expect(events).toMatchObject([{ source: "nginx", tool: "find", res_bytes: 12, ts }]);
});
