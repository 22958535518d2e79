import { createHash, randomBytes } from "node:crypto";
import * as z from "zod";
import { UserError } from "@/lib/errors";
import { ROLES, type Role } from "@/lib/service/host";
import { collection } from "@/lib/store/collection";
import type { WriteTx } from "@/lib/store/store";

export const newKeySchema = z.object({
  name: z
    .string()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N} ._@-]{0,63}$/u, "must be 1 to 64 letters, digits, spaces or ._@-"),
  role: z.enum(ROLES),
});

export interface AccessKey {
  name: string;
  role: Role;
  /** Its first characters, to tell it by. */
  prefix: string;
  created: string;
}

/** By the hash of the key, which itself is stored nowhere. */
export const keyDocuments = collection<AccessKey>("keys");

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** Secrets are 256 random bits, so a slow hash would add nothing. */
export function hashSecret(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

export async function addKey(
  tx: WriteTx,
  name: string,
  role: Role,
  nowMs: number,
): Promise<AccessKey & { key: string }> {
  if ([...(await keyDocuments.list(tx)).values()].some((known) => known.name === name)) {
    throw new UserError(
      `There is already a key named "${name}". Choose another name, or revoke that one first.`,
      409,
    );
  }
  const key = `tw_${newSecret()}`;
  const entry = { name, role, prefix: key.slice(0, 7), created: new Date(nowMs).toISOString() };
  await keyDocuments.put(tx, hashSecret(key), entry);
  return { ...entry, key };
}
