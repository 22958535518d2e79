import { randomUUID } from "node:crypto";
import type { Context, ReadTx, WriteTx } from "@/lib/store/store";
import { channels, type Delivery, deliveries } from "./documents";
import type { Message } from "./message";
import { requestFor } from "./payloads";
import type { Attempt, Outcome } from "./post";

/** Longer than an attempt can take. If its sender dies, another replica sends the message after this. */
const LEASE_MS = 60_000;
const RETRY_DELAYS_MS = [5000, 30_000, 120_000, 300_000];
const LAST_DELAY_MS = 900_000;
const RETRY_FOR_MS = 86_400_000;

type Content = Message extends infer M ? (M extends Message ? Omit<M, "timestamp"> : never) : never;

/** A test is tried once; anything else, for a day. */
export async function enqueue(
  tx: WriteTx,
  channelId: string,
  content: Content,
  nowMs: number,
): Promise<[string, Delivery]> {
  const id = `msg_${randomUUID()}`;
  const message = { ...content, timestamp: new Date(nowMs).toISOString() };
  const expiresMs = nowMs + (content.type === "channel.tested" ? 0 : RETRY_FOR_MS);
  const entry: [string, Delivery] = [
    `${message.timestamp}/${id}`,
    { id, channelId, message, attempts: 0, dueMs: nowMs, expiresMs },
  ];
  await deliveries.put(tx, ...entry);
  return entry;
}

/** Takes a lease on deliveries, which the caller then sends outside the transaction. */
export async function claim(tx: WriteTx, entries: [string, Delivery][], nowMs: number): Promise<Attempt[]> {
  const known = await channels.list(tx);
  await deliveries.putMany(
    tx,
    entries.map(([key, delivery]) => [
      key,
      { ...delivery, attempts: delivery.attempts + 1, dueMs: nowMs + LEASE_MS },
    ]),
  );
  return entries.flatMap(([key, delivery]) => {
    const channel = known.get(delivery.channelId);
    return channel ? { key, channel: channel.name, ...requestFor(channel, delivery, nowMs) } : [];
  });
}

/** Only each channel's oldest message, so that "resolved" never overtakes the alert that it ends. */
export async function claimDue({ store, now }: Context): Promise<Attempt[]> {
  const due = async (tx: ReadTx) => {
    const newestFirst = [...(await deliveries.list(tx))].reverse();
    const oldest = new Map(newestFirst.map((entry) => [entry[1].channelId, entry]));
    return [...oldest.values()].filter(([, { dueMs }]) => dueMs <= now());
  };
  if ((await store.read(due)).length === 0) return [];
  return store.write(async (tx) => claim(tx, await due(tx), now()));
}

export async function settle(tx: WriteTx, key: string, outcome: Outcome, nowMs: number): Promise<void> {
  const delivery = await deliveries.get(tx, key);
  const channel = delivery && (await channels.get(tx, delivery.channelId));
  if (!delivery || !channel) return;
  const delayMs = Math.max(
    RETRY_DELAYS_MS[delivery.attempts - 1] ?? LAST_DELAY_MS,
    Math.min(outcome.retryAfterMs ?? 0, LAST_DELAY_MS),
  );
  if (outcome.retryAfterMs === null || nowMs + delayMs > delivery.expiresMs)
    await deliveries.delete(tx, [key]);
  else await deliveries.put(tx, key, { ...delivery, dueMs: nowMs + delayMs });
  await channels.put(tx, channel.id, {
    ...channel,
    last_attempt: { ts: new Date(nowMs).toISOString(), error: outcome.error },
  });
}
