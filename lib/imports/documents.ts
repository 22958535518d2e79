import { collection } from "@/lib/store/collection";
import type { WriteTx } from "@/lib/store/store";
import type { FileMark, ImportEntry } from "./import";

export const importDocuments = collection<ImportEntry>("imports");
/** By the absolute path of the file. */
export const markDocuments = collection<FileMark>("import-marks");
/** The last id given out. None is used twice, so that a deletion cannot hit a later import. */
export const lastIdDocuments = collection<number>("import-last-id");

/**
 * Takes an import off the list, once its calls are gone. Every mark goes with it, because the files of other imports
 * may hold some of those calls too. Null, for a deletion by any other criterion, forgets only the marks.
 */
export async function forgetImports(tx: WriteTx, importId: number | null): Promise<void> {
  await markDocuments.delete(tx, [...(await markDocuments.list(tx)).keys()]);
  if (importId !== null) await importDocuments.delete(tx, [String(importId)]);
}
