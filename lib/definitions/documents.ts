import { hash53 } from "@/lib/hash";
import { clientProfile } from "@/lib/measure/clients";
import { readServerAliases } from "@/lib/merge/server-aliases";
import { collection, documentKey } from "@/lib/store/collection";
import type { ReadTx, WriteTx } from "@/lib/store/store";
import { type DeclaredLimit, declaredLimits } from "./declared-limits";
import { type Spell, withSighting } from "./history";
import { type ListedTool, listedTools, promptText } from "./listed-tool";
import type { DefinitionsRecord } from "./record";

export interface History {
  server: string;
  spells: Spell[];
  /** Some list of this server has declared a limit. */
  declares: boolean;
}

/** A server that puts the time in a description would otherwise add a list with every session. */
const MOST_SPELLS = 200;

const histories = collection<History>("definition-history");
const lists = collection<ListedTool[]>("definition-list");
const limits = collection<DeclaredLimit[]>("declared-limits");
const LIMITS_KEY = "all";

export async function saveDefinitions(
  tx: WriteTx,
  records: DefinitionsRecord[],
  nowMs: number,
): Promise<void> {
  const byServer = new Map<string, DefinitionsRecord[]>(records.map(({ server }) => [server, []]));
  for (const record of records) byServer.get(record.server)?.push(record);
  for (const [server, own] of byServer) await saveForServer(tx, server, own, nowMs);
}

async function saveForServer(
  tx: WriteTx,
  server: string,
  records: DefinitionsRecord[],
  nowMs: number,
): Promise<void> {
  const old = await histories.get(tx, documentKey(server));
  const seenLists = new Map<number, ListedTool[]>();
  let { spells = [], declares = false } = old ?? {};
  for (const record of records) {
    const tools = listedTools(record.tools);
    const list = hash53(JSON.stringify(tools));
    const prompt = hash53(tools.map(promptText).join());
    const seen = { client: clientProfile(record.client).id, version: record.version ?? null, list, prompt };
    // Lists with no time keep their order of arrival, even within one millisecond.
    const atMs = record.ts ?? Math.max(nowMs, ...spells.map(({ lastMs }) => lastMs + 1));
    spells = withoutOldest(withSighting(spells, seen, atMs));
    seenLists.set(list, tools);
    declares ||= tools.some(({ maxResultChars }) => maxResultChars !== null);
  }

  const [stored, kept] = [listsOf(old?.spells ?? []), listsOf(spells)];
  const added = [...seenLists].filter(([list]) => kept.has(list) && !stored.has(list));
  await lists.putMany(
    tx,
    added.map(([list, tools]) => [documentKey(server, list), tools]),
  );
  await lists.delete(
    tx,
    [...stored].filter((list) => !kept.has(list)).map((list) => documentKey(server, list)),
  );
  await histories.put(tx, documentKey(server), { server, spells, declares });
  if (declares && precedence(spells) !== precedence(old?.spells ?? [])) {
    await replaceLimits(tx, server, declaredLimits(server, spells, await readLists(tx, server, spells)));
  }
}

function withoutOldest(spells: Spell[]): Spell[] {
  if (spells.length <= MOST_SPELLS) return spells;
  const kept = new Set(spells.toSorted((a, b) => a.lastMs - b.lastMs).slice(-MOST_SPELLS));
  return spells.filter((spell) => kept.has(spell));
}

function listsOf(spells: Spell[]): Set<number> {
  return new Set(spells.map(({ list }) => list));
}

/** All that the declared limits depend on. */
function precedence(spells: Spell[]): string {
  return JSON.stringify(
    spells.toSorted((a, b) => a.lastMs - b.lastMs).map(({ list, version }) => [list, version]),
  );
}

async function replaceLimits(tx: WriteTx, server: string, own: DeclaredLimit[]): Promise<void> {
  const others = ((await limits.get(tx, LIMITS_KEY)) ?? []).filter((limit) => limit.server !== server);
  // In a fixed order, so that the same limits never look like a change.
  const keyOf = (limit: DeclaredLimit) => documentKey(limit.server, limit.tool, limit.version ?? "");
  await limits.put(
    tx,
    LIMITS_KEY,
    [...others, ...own].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)),
  );
}

export async function readHistories(tx: ReadTx): Promise<History[]> {
  return [...(await histories.list(tx)).values()];
}

/** The lists of those spells, by hash. */
export async function readLists(
  tx: ReadTx,
  server: string,
  spells: Spell[],
): Promise<Map<number, ListedTool[]>> {
  const hashes = [...listsOf(spells)];
  const found = await lists.getMany(
    tx,
    hashes.map((list) => documentKey(server, list)),
  );
  return new Map(hashes.map((list) => [list, found.get(documentKey(server, list)) ?? []]));
}

/** Pairs of a name under which calls are stored, which has no list, and the name under which its lists came. */
export async function readBorrowedNames(tx: ReadTx) {
  const aliases = await readServerAliases(tx);
  const listed = await histories.getMany(tx, [...new Set(aliases.map(({ server }) => documentKey(server)))]);
  return aliases.filter(({ server }) => !listed.has(documentKey(server)));
}

/** Read by every query, so it is one small document. A change to it rebuilds the summaries. */
export async function readDeclaredLimits(tx: ReadTx): Promise<DeclaredLimit[]> {
  const declared = (await limits.get(tx, LIMITS_KEY)) ?? [];
  if (declared.length === 0) return declared;
  const borrowed = (await readBorrowedNames(tx)).flatMap(({ server, ownName }) =>
    declared.filter((limit) => limit.server === ownName).map((limit) => ({ ...limit, server })),
  );
  return [...declared, ...borrowed];
}

export async function deleteDefinitions(tx: WriteTx, server: string): Promise<void> {
  const history = await histories.get(tx, documentKey(server));
  if (!history) return;
  await lists.delete(
    tx,
    [...listsOf(history.spells)].map((list) => documentKey(server, list)),
  );
  await histories.delete(tx, [documentKey(server)]);
  await replaceLimits(tx, server, []);
}
