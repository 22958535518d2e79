// One small MCP server, on either SDK.
import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { inputRequired, inputResponse, McpServer as McpServerV2 } from "@modelcontextprotocol/server";
import { z } from "zod";

const text = (value) => ({ content: [{ type: "text", text: value }] });

export function createShop(sdk) {
  const server = new (sdk === "v1" ? McpServerV1 : McpServerV2)({ name: "shop", version: "3.1.0" });
  const tool = (name, handler) =>
    server.registerTool(name, { inputSchema: z.object({ count: z.number() }) }, handler);

  tool("text", ({ count }) => text('"東京"\n'.repeat(count)));
  tool("rows", ({ count }) => {
    const rows = Array.from({ length: count }, (_, id) => ({ id, tags: ["a", "b"] }));
    return { ...text("rows"), structuredContent: { rows } };
  });
  tool("throws", () => {
    throw new Error("Out of stock.");
  });
  tool("hangs", () => new Promise(() => {}));
  tool("confirms", (_, context) => {
    if (sdk === "v1" || !context.mcpReq.envelope) return text("Confirmed.");
    if (inputResponse(context.mcpReq.inputResponses, "ok").kind !== "missing") return text("Confirmed.");
    const ok = inputRequired.elicit({
      message: "Sure?",
      requestedSchema: { type: "object", properties: {} },
    });
    return inputRequired({ inputRequests: { ok } });
  });
  return server;
}
