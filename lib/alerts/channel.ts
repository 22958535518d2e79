import * as z from "zod";
import { nameField } from "@/lib/event/fields";

export const CHANNEL_KINDS = ["slack", "teams", "webhook"] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

export const channelSchema = z.strictObject({
  kind: z.enum(CHANNEL_KINDS),
  name: nameField,
  url: z
    .url({
      protocol: /^https?$/,
      error: "must be an address that starts with https:// or http://",
      abort: true,
    })
    .max(4096)
    .refine((url) => !new URL(url).username && !new URL(url).password, "must hold no user name or password"),
  /** Null takes every server's alerts. */
  team: nameField.nullable().default(null),
});

export interface Channel extends z.infer<typeof channelSchema> {
  id: string;
  /** Signs a generic webhook's requests. */
  secret: string | null;
  /** Where the admin reached the dashboard, for the links in messages. */
  origin: string | null;
  last_attempt: { ts: string; error: string | null } | null;
}

/** All of a channel that ever leaves the server. */
export interface ChannelView extends Pick<Channel, "id" | "kind" | "name" | "team" | "last_attempt"> {
  address: string;
  /** Messages that wait to be sent again. */
  waiting: number;
}

export function viewOf({ id, kind, name, team, last_attempt, url }: Channel, waiting: number): ChannelView {
  // The path is the credential, and with some receivers a long label of the host is.
  const address = `${new URL(url).hostname.replace(/[\w-]{14,}/g, "…")}/…`;
  return { id, kind, name, team, address, last_attempt, waiting };
}

export function teamOf(teams: Record<string, string>, server: string): string | null {
  return (Object.hasOwn(teams, server) && teams[server]) || null;
}
