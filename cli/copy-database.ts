import { type Counts, copyStore } from "@/lib/upkeep/copy-store";
import { withDatabase } from "./database";

const REPORT_EVERY_MS = 2000;

export function copyDatabase(from: string, to: string): Promise<Counts> {
  let reportedMs = Date.now();
  const report = (step: string) => {
    if (Date.now() - reportedMs < REPORT_EVERY_MS) return;
    reportedMs = Date.now();
    console.error(`Copied ${step}…`);
  };
  return withDatabase(from, { mustExist: true }, (source) =>
    withDatabase(to, {}, (target) => copyStore(source.store, target.store, report)),
  );
}
