import type { Context } from "@/lib/store/store";
import { importDocuments } from "./documents";
import type { ImportEntry } from "./import";
import { isEmpty, withSilenceNoted } from "./ledger";

/** Every import that added calls or may yet, newest first. */
export async function imports({ store, now }: Context): Promise<ImportEntry[]> {
  const entries = await store.read((tx) => importDocuments.list(tx));
  return Array.from(entries.values(), (entry) => withSilenceNoted(entry, now()))
    .filter((entry) => !isEmpty(entry))
    .sort((a, b) => b.importId - a.importId);
}
