import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type createNext from "next";
import { UserError } from "@/lib/errors";
import { packagePath } from "../package-path";

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Starts Next inside this process: the built pages in `web`, or for development the sources. */
export async function startPages(httpServer: Server, dev: boolean): Promise<PageHandler> {
  const dir = packagePath(dev ? "." : "web");
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  const conf = dev ? undefined : await standaloneConfig(dir);
  const next: typeof createNext = createRequire(join(dir, "package.json"))("next");
  const app = next({ dev, dir, conf, httpServer });
  await app.prepare();
  return app.getRequestHandler();
}

/** Next's standalone output takes its settings from a private variable; the test of the installed package guards it. */
async function standaloneConfig(dir: string) {
  const file = join(dir, ".next/required-server-files.json");
  if (!existsSync(file)) throw new UserError("The pages have not been built. Run `npm run build`.", 503);
  const { config } = JSON.parse(await readFile(file, "utf8"));
  Object.assign(process.env, {
    NODE_ENV: "production",
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  return config;
}
