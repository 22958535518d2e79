import { NAME_RANK } from "@/lib/event/event";
import { hash53 } from "@/lib/hash";
import { collection } from "@/lib/store/collection";
import type { ReadTx, WriteTx } from "@/lib/store/store";
import type { View } from "./view";

/** Calls are stored under `server`, while the server's `tools/list` came under the name that it gives itself. */
export interface ServerAlias {
  server: string;
  ownName: string;
}

const aliases = collection<ServerAlias>("server-alias");

export async function readServerAliases(tx: ReadTx): Promise<ServerAlias[]> {
  return [...(await aliases.list(tx)).values()];
}

export function aliasesOf({ event: { server } }: View, views: View[]): ServerAlias[] {
  return views.flatMap(({ event: { server: ownName }, sighting }) =>
    sighting.name_rank === NAME_RANK.serverInfo && server && ownName && ownName !== server
      ? { server, ownName }
      : [],
  );
}

export function saveServerAliases(tx: WriteTx, found: ServerAlias[]): Promise<void> {
  return aliases.putMany(
    tx,
    found.map((alias) => [String(hash53(alias.server, alias.ownName)), alias]),
  );
}
