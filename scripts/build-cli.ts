import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { dependencies } from "@/package.json";

/** Bundles the command, its worker threads and the SDK into `dist`. Only `dependencies` stay outside. */
export async function buildCli(): Promise<void> {
  await rm("dist", { recursive: true, force: true });
  await build({
    entryPoints: ["cli/main.ts", "cli/**/*.worker.ts", "sdk/index.ts"],
    outdir: "dist",
    outbase: ".",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: "node20",
    mainFields: ["module", "main"],
    external: Object.keys(dependencies),
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    logLevel: "warning",
  });
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "sdk"], {
    stdio: "inherit",
  });
}
