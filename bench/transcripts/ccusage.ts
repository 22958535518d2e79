import { chmodSync, existsSync } from "node:fs";
import { packagePath } from "@/cli/package-path";

/** ccusage's native program, so that its time does not include starting Node for its launcher. */
export function ccusagePath(): string {
  const path = packagePath(
    `bench/node_modules/@ccusage/ccusage-${process.platform}-${process.arch}/bin/ccusage`,
  );
  if (!existsSync(path)) throw new Error("ccusage is not installed. Run `npm install --prefix bench`.");
  // The package leaves this to its launcher.
  chmodSync(path, 0o755);
  return path;
}
