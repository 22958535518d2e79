import { PLANTED } from "../mutate";

export const TIME = "2026-10-15T09:00:00.000Z";
export const TIME_MS = Date.parse(TIME);
export const ARGUMENTS = { query: `find ${PLANTED}`, limit: 5 };

const ITEMS = [1, 2, 3].map((id) => ({
  id,
  title: `About ${PLANTED}, café`,
  url: `https://example.com/${PLANTED}/${id}`,
  user: { login: PLANTED, key: "0b0e7f3c-5a1d-4c2e-9f60-3d2b1a7c8e45" },
  labels: [{ name: "bug" }],
  closed: null,
}));
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const text = (content: string) => ({ content: [{ type: "text", text: content }] });

export const RESULT = text(JSON.stringify({ items: ITEMS, next: "abc" }));
export const RESULTS = [
  RESULT,
  { ...text(JSON.stringify({ items: ITEMS }, null, 2)), structuredContent: { items: ITEMS } },
  text(`# Orders\n\nSome ${PLANTED} prose.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n\`\`\`\ncode\n\`\`\`\n`),
  text(`id,name\n1,${PLANTED}\n2,b\n3,c\n4,d\n`),
  text('{"n":1.0,"big":9007199254740993,"e":1e3,"\\u00e9":"\\"\\\\","rows":[[],{},[1]]}'),
  { ...text(`Error: ${PLANTED}\n    at run (main.js:1:2)`), isError: true },
  {
    content: [
      { type: "image", mimeType: "image/png", data: PIXEL },
      { type: "resource", resource: { uri: "file:///a", text: PLANTED } },
      { type: "resource_link", uri: "file:///b", name: "b" },
    ],
  },
];
export const RESPONSE = { jsonrpc: "2.0", id: 1, result: RESULT };

export const TOOLS = [
  {
    name: "find",
    description: "Finds orders.",
    inputSchema: {
      type: "object",
      properties: { limit: { type: "integer", default: 5 }, format: { enum: ["concise", "full"] } },
      required: ["limit"],
    },
    _meta: { "anthropic/maxResultSizeChars": 80_000 },
  },
  { name: "ping", inputSchema: {} },
];

export const NOTICES = [
  `<persisted-output>\nOutput too large (61.5KB). Full output saved to: out.txt\n\nPreview:\n${PLANTED}`,
  "Error: result (72,104 characters across 9 lines) exceeds maximum allowed tokens. Output has been saved.",
  "<tool_use_error>File content (31000 tokens) exceeds maximum allowed tokens (25000).",
  `${PLANTED}\n... [4200 characters truncated] ...\nend`,
  "[OUTPUT TRUNCATED - exceeded 25000 token limit]",
];

export const CALL = { id: "c1", ts: TIME, server: "shop", tool: "find", task: "t1", version: "1" };
export const SIZED_CALL = {
  ...CALL,
  client: "codex",
  model: "gpt-5.5",
  req_bytes: 40,
  res_bytes: 90_000,
  res_tokens: 26_000,
  image_tokens: 100,
  text_chars: 80_000,
  text_bytes: 80_100,
  text_parts: 1,
  duration_ms: 12.5,
  is_error: false,
  basis: "billed",
  outcome: "truncated",
  delivered_tokens: 9000,
  measured_sends: 3,
  measured_usd: 0.1,
  sighting: { ids: ["use:1"], parent: "use:0", name_rank: 1, size_rank: 1 },
};

export const hookPayload = (tool_response: unknown) => ({
  hook_event_name: "PostToolUse",
  session_id: "s1",
  tool_name: "mcp__shop__find",
  tool_use_id: "u1",
  mcp_server: { name: "shop" },
  duration_ms: 7,
  tool_input: ARGUMENTS,
  tool_response,
});

export const FIXES = [
  ...["minify", "unescape", "drop-opaque", "drop-base64", "table", "single-copy", "link", "short-errors"].map(
    (fix) => ({ fix }),
  ),
  { fix: "fields", keep: ["id", "user.login", "labels[].name"] },
  { fix: "drop", paths: ["items[].url"] },
  { fix: "concise", detail_rate: 0.1 },
  { fix: "page", limit: 2, follow_ups: 1 },
  { fix: "truncate", chars: 50 },
  { fix: "target", tokens: 20 },
  { fix: "raise-limit", chars: 100_000 },
];
