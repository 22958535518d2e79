import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import { withDatabase } from "@/cli/database";
import { importName, importPaths } from "@/cli/run-import";
import { errorReply, jsonReply } from "@/ingest/http/route";
import { databaseDestination } from "@/ingest/pipeline/destinations";
import { importUpload } from "@/ingest/pipeline/import-upload";
import { usualTranscriptFolders } from "@/ingest/sources/transcripts/usual-folders";
import { isUserError, UserError } from "@/lib/errors";
import type { ImportResult } from "@/lib/imports/import";
import type { Context } from "@/lib/store/store";

/** An upload's body comes on standard input. Without one, the usual folders of transcripts are imported. */
interface ImportRequest {
  db: string;
  contentType?: string;
}

async function importTranscripts(context: Context): Promise<ImportResult> {
  const usual = usualTranscriptFolders(process.env, homedir()).map(({ path }) => path);
  const paths = usual.filter((path) => existsSync(path));
  if (paths.length === 0) {
    throw new UserError(
      `There are no transcripts in ${usual.join(", ")}. If yours are elsewhere, upload them.`,
    );
  }
  return importPaths(paths, await databaseDestination(context, importName(paths)), {});
}

const { db, contentType } = workerData as ImportRequest;
try {
  const result = await withDatabase(db, {}, (context) =>
    contentType === undefined
      ? importTranscripts(context)
      : importUpload(context, process.stdin, contentType),
  );
  parentPort?.postMessage(jsonReply(200, result));
} catch (error) {
  if (!isUserError(error)) throw error;
  parentPort?.postMessage(errorReply(error.status, error.message));
}
