import { parseArgs } from "node:util";
import { buildCli } from "./build-cli";
import { buildWeb } from "./build-web";

const { values } = parseArgs({ options: { cli: { type: "boolean" } } });

await buildCli();
if (!values.cli) await buildWeb();
