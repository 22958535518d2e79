import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** A path in a new folder that goes when the test file ends. */
export function scratchPath(name: string): string {
  return join(mkdtempSync(join(homedir(), "scratch-")), name);
}
