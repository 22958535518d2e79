import type { Command } from "commander";
import { withDatabase } from "@/cli/database";
import { createDisplay } from "@/cli/import-display";
import { addInputOptions, type InputOptions } from "@/cli/input";
import { importName, importPaths } from "@/cli/run-import";
import { databaseDestination, remoteDestination } from "@/ingest/pipeline/destinations";
import type { Destination } from "@/ingest/pipeline/import-run";
import { parseReadOptions } from "@/ingest/pipeline/read-options";
import { UserError } from "@/lib/errors";
import { describeCounts } from "@/lib/imports/describe";
import { resolveEndpoint } from "@/sdk/endpoint";

interface Options extends InputOptions {
  url?: string;
  key?: string;
}

const EXAMPLES = `
Examples:
  toolweight import ~/.claude/projects
  toolweight import calls.csv --map tool=Operation --map "res_bytes=Payload (KB)"
  toolweight import /var/log/nginx/mcp.log --follow --url https://toolweight.example.com`;

export function define(command: Command): void {
  addInputOptions(command.argument("<paths...>", "Files, folders, or - for standard input"))
    .option(
      "--url <url>",
      "Send the calls to a dashboard instead (default: TOOLWEIGHT_URL, unless --db is given)",
    )
    .option("--key <key>", "The dashboard's ingest key (default: TOOLWEIGHT_KEY)")
    .addHelpText("after", EXAMPLES)
    .action(async (paths: string[], options: Options) => {
      const readOptions = parseReadOptions(options);
      const importTo = async (destination: Destination) => {
        const display = createDisplay();
        const result = await importPaths(paths, destination, readOptions, display).finally(display.clear);
        console.log(describeCounts(result));
        if (result.failures.length > 0) process.exitCode = 2;
      };
      const dbFrom = command.getOptionValueSource("db");
      if (options.url && dbFrom === "cli") throw new UserError("Give either --db or --url, not both.");
      if (options.url || (process.env.TOOLWEIGHT_URL && dbFrom === "default")) {
        return importTo(remoteDestination(resolveEndpoint(options)));
      }
      return withDatabase(options.db, {}, async (context) =>
        importTo(await databaseDestination(context, importName(paths))),
      );
    });
}
