// Usage: node capture-server.mjs [hook]. One tool that returns JSON of about the size asked for.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const texts = new Map();

function textOf(bytes) {
  const rows = Array.from({ length: Math.round(bytes / 102) }, (_, row) => ({
    id: (Math.imul(row + 1, 2654435761) >>> 0).toString(16).padStart(8, "0"),
    title: `Order ${row % 1000} waits for the warehouse`,
    state: row % 3 ? "open" : "closed",
    total: (row * 37) % 1000,
  }));
  return JSON.stringify(rows);
}

const server = new McpServer({ name: "bench", version: "1.0.0" });
server.registerTool("orders", { inputSchema: { bytes: z.number() } }, ({ bytes }) => {
  if (!texts.has(bytes)) texts.set(bytes, textOf(bytes));
  return { content: [{ type: "text", text: texts.get(bytes) }] };
});
if (process.argv[2] === "hook") (await import("../dist/sdk/index.js")).instrument(server);
await server.connect(new StdioServerTransport());
