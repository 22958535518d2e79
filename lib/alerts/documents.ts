import type { Budget } from "@/lib/budgets/budget";
import { collection } from "@/lib/store/collection";
import type { Channel } from "./channel";
import type { Condition, Message } from "./message";

/** What is remembered of one condition of one tool. */
export interface State {
  condition: Condition;
  firing: boolean;
  sinceMs: number;
  /** The limit that was passed, which for a regression is the p95 to come back to. */
  limit: number;
}

export interface Delivery {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  channelId: string;
  message: Message;
  attempts: number;
  /** No replica takes it before this: it is the time of the next attempt, or the end of a sender's lease. */
  dueMs: number;
  expiresMs: number;
}

/** Lets one replica at a time look at the traffic, and none more often than it is worth. */
export interface Schedule {
  holder: string | null;
  revision: string | null;
  doneMs: number;
  notBeforeMs: number;
}

export const channels = collection<Channel>("alert-channels");
export const states = collection<State>("alert-states");
/** Keys sort in the order that the messages were queued. */
export const deliveries = collection<Delivery>("alert-deliveries");
export const schedules = collection<Schedule>("alert-schedule");
export const budgetLists = collection<Budget[]>("alert-budgets");
/** The key of the last two, which have one document each. */
export const ONLY = "current";
