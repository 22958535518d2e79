import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer as McpServerV2 } from "@modelcontextprotocol/server";
import { flush, instrument } from "toolweight/sdk";

const info = { name: "shop", version: "1.0.0" };
instrument(new McpServer(info), { url: process.env.DASHBOARD }) satisfies McpServer;
instrument(new McpServerV2(info).server, { server: "shop" }).getClientVersion();
instrument(new Client(info), { task: () => "run-1" }) satisfies Client;
instrument(new ClientV2(info)) satisfies ClientV2;
(await flush()) satisfies boolean;
// @ts-expect-error: it is neither a server nor a client
instrument(info);
