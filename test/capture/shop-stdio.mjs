// Usage: node shop-stdio.mjs v1|v2 [the name to instrument it under]
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { instrument } from "toolweight/sdk";
import { createShop } from "./shop.mjs";

const [sdk, server] = process.argv.slice(2);
const factory = () => (server ? instrument(createShop(sdk), { server }) : createShop(sdk));

if (sdk === "v1") await factory().connect(new StdioServerTransport());
else serveStdio(factory);
