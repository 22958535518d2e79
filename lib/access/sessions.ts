import type { Role } from "@/lib/service/host";
import { collection } from "@/lib/store/collection";
import type { Context, ReadTx } from "@/lib/store/store";
import { addKey, hashSecret, keyDocuments, newSecret } from "./keys";

export const SESSION_SECONDS = 30 * 86_400;
const FAILURE_WINDOW_MS = 60_000;
const FAILURES_PER_CALLER = 5;
/** A caller can make up forwarding headers, so there is a limit for all of them together too. */
const FAILURES_IN_ALL = 100;

const sessions = collection<{ keyHash: string; expiresMs: number }>("sessions");
const failures = collection<{ caller: string; atMs: number }[]>("sign-in-failures");

export type Credential = { key: string } | { session: string };

export function roleOf({ store, now }: Context, credential: Credential): Promise<Role | null> {
  return store.read(async (tx) => {
    const session =
      "session" in credential ? await sessions.get(tx, hashSecret(credential.session)) : undefined;
    const keyHash =
      "key" in credential
        ? hashSecret(credential.key)
        : session && session.expiresMs > now()
          ? session.keyHash
          : "";
    return (await keyDocuments.get(tx, keyHash))?.role ?? null;
  });
}

/** `caller` tells callers apart for the limit on failed attempts, such as by address. */
export async function signIn(
  { store, now }: Context,
  key: string,
  caller: string,
): Promise<{ session: string } | { error: "wrong" | "slow" }> {
  const who = hashSecret(caller).slice(0, 16);
  const recentFailures = async (tx: ReadTx) =>
    ((await failures.get(tx, "all")) ?? []).filter(({ atMs }) => atMs > now() - FAILURE_WINDOW_MS);
  return store.write(async (tx) => {
    const recent = await recentFailures(tx);
    if (
      recent.length >= FAILURES_IN_ALL ||
      recent.filter((failure) => failure.caller === who).length >= FAILURES_PER_CALLER
    ) {
      return { error: "slow" };
    }
    const keyHash = hashSecret(key);
    const role = (await keyDocuments.get(tx, keyHash))?.role;
    if (!role || role === "ingest") {
      await failures.put(tx, "all", [...recent, { caller: who, atMs: now() }]);
      return { error: "wrong" };
    }
    const expired = [...(await sessions.list(tx))].filter(([, { expiresMs }]) => expiresMs <= now());
    await sessions.delete(
      tx,
      expired.map(([hash]) => hash),
    );
    const session = newSecret();
    await sessions.put(tx, hashSecret(session), { keyHash, expiresMs: now() + SESSION_SECONDS * 1000 });
    return { session };
  });
}

export function signOut({ store }: Context, session: string): Promise<void> {
  return store.write((tx) => sessions.delete(tx, [hashSecret(session)]));
}

/** Makes an admin key if there is none, so that someone can get in. */
export function ensureAdminKey({ store, now }: Context): Promise<string | null> {
  return store.write(async (tx) => {
    const keys = [...(await keyDocuments.list(tx)).values()];
    if (keys.some(({ role }) => role === "admin")) return null;
    const name = keys.some((key) => key.name === "admin") ? `admin-${now()}` : "admin";
    return (await addKey(tx, name, "admin", now())).key;
  });
}
