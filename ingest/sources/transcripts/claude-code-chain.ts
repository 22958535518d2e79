import { idOf, nameOf, objectOf, type Row } from "./fields";
import { forgetClosed, newTurn, type Result, type Turn } from "./turn";

/** Where a record stands: its session, its subagent, and the turn that it follows. */
export interface Place {
  task: string;
  agent?: string;
  turn: Turn;
}

/** Subagents of old versions, whose records name no agent. */
const INLINE = "inline:";
const UUID_CHARS = 36;

/** Follows `parentUuid`, which tells interleaved subagents apart and shows where a conversation was rewound. */
export function createChain(assumedTask: string) {
  const turnAt = new Map<string, Turn>();
  const resultsAt = new Map<string, Result[]>();
  /** The latest turn of each session's agents, for records whose parent is not in the file. */
  const latest = new Map<string, Map<string | undefined, Turn>>();
  let session = assumedTask;

  const laneOf = (agent?: string) => (agent?.startsWith(INLINE) ? INLINE : agent);

  /** Undefined where the record opens a context. */
  function turnBefore({ parentUuid }: Row, lane?: string): Turn | undefined {
    const parent = turnAt.get(parentUuid as string);
    if (parent && laneOf(parent.agent) === lane) return parent;
    if (lane === INLINE && (parent || parentUuid === null)) return undefined;
    return latest.get(session)?.get(lane);
  }

  return {
    placeOf(record: Row, nestedAgent?: string): Place {
      session = idOf(record.sessionId) ?? session;
      const task = idOf(objectOf(record.forkedFrom).sessionId) ?? session;
      const lane =
        nestedAgent ?? (record.isSidechain === true ? (nameOf(record.agentId) ?? INLINE) : undefined);
      const opening = lane === INLINE ? INLINE + (nameOf(record.uuid) ?? "").slice(0, UUID_CHARS) : lane;
      const turn = turnBefore(record, lane) ?? newTurn(task, { agent: opening });
      return { task, agent: turn.agent, turn };
    },

    /** Notes that whatever follows the record follows `turn`. */
    advance(record: Row, turn: Turn, results: Result[] = []): void {
      const uuid = idOf(record.uuid);
      // Lines can be written before their parent. What follows those is placed by what is latest by then.
      const adrift = typeof record.parentUuid === "string" && !turnAt.has(record.parentUuid);
      if (uuid && (!adrift || record.type === "assistant" || laneOf(turn.agent) === INLINE))
        turnAt.set(uuid, turn);
      if (uuid && results.length > 0) resultsAt.set(uuid, results);
      const lanes = latest.get(session) ?? new Map<string | undefined, Turn>();
      latest.set(session, lanes);
      // A hook's progress can hang from an old record without the conversation going back there.
      if (record.type !== "progress" || !lanes.has(laneOf(turn.agent))) lanes.set(laneOf(turn.agent), turn);
    },

    forget(): void {
      forgetClosed(turnAt, (turn) => turn);
      for (const uuid of resultsAt.keys()) if (!turnAt.has(uuid)) resultsAt.delete(uuid);
      for (const [id, lanes] of latest) {
        forgetClosed(lanes, (turn) => turn);
        if (lanes.size === 0) latest.delete(id);
      }
    },

    /** The context after a `compact_boundary`, which holds only the results that it names. */
    compact(record: Row, { task, agent }: Place): Turn {
      const { uuids } = objectOf(objectOf(record.compactMetadata).preservedMessages);
      const preserved = [...new Set(Array.isArray(uuids) ? uuids : [])];
      const results = preserved.flatMap((uuid) => resultsAt.get(uuid) ?? []);
      const turn = newTurn(task, { agent, compacted: true, results });
      for (const uuid of preserved) turnAt.set(uuid, turn);
      return turn;
    },
  };
}
