import type { IncomingMessage, ServerResponse } from "node:http";

export const IMPORT_ROUTES: Record<
  string,
  (
    request: IncomingMessage,
    response: ServerResponse,
    install: { db: string; local: boolean },
  ) => Promise<void>
> = {};
