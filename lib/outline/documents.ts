import { deflateRawSync, inflateRawSync } from "node:zlib";
import { type CallEvent, UNKNOWN_SERVER } from "@/lib/event/event";
import { clientProfile } from "@/lib/measure/clients";
import { collection, documentKey } from "@/lib/store/collection";
import type { ReadTx, WriteTx } from "@/lib/store/store";
import { classQuota, type Outline, sizeClass, type Unhelpful } from "./outline";

/** A stored call that came with an outline. A call merged from several sources can be offered more than once. */
export interface Sampled {
  event: CallEvent;
  ts: number;
  importId: number;
}

/** One call of a tool's sample. Its outline is a document of its own, read only when it is drawn. */
export interface Entry {
  rank: number;
  ts: number;
  importId: number;
  version: string | null;
  /** A client profile's id. */
  client: string;
  model: string;
  bytes: number;
  tokens: number;
  imageTokens: number;
  isError: boolean;
  unhelpful?: Unhelpful;
}

export interface ToolSample {
  server: string;
  tool: string;
  /** By rank. */
  entries: Entry[];
}

/** Beside a class's random calls, its newest show a change that came with no new version, and its errors their wording. */
export const NEWEST = 3;
const ERRORS = 2;
const VERSIONS = 8;

const samples = collection<ToolSample>("sample");
/** Deflated JSON, in base64. */
const outlines = collection<string>("outline");

export const sampleKey = ({ server, tool }: { server: string; tool: string }) => documentKey(server, tool);
const outlineKey = (sample: ToolSample, entry: Entry) =>
  sampleKey(sample) + documentKey(entry.rank, entry.ts);

export async function saveSamples(tx: WriteTx, calls: Sampled[]): Promise<void> {
  const toolOf = ({ server = UNKNOWN_SERVER, tool }: CallEvent) => ({ server, tool });
  const touched = await samples.getMany(tx, [...new Set(calls.map(({ event }) => sampleKey(toolOf(event))))]);
  const offered = new Map<Entry, Outline>();
  for (const { event, ts, importId } of calls) {
    const { outline, res_bytes: bytes } = event;
    if (!outline || bytes === undefined) continue;
    const client = clientProfile(event.client);
    const entry = {
      rank: outline.rank,
      ts,
      importId,
      version: event.version ?? null,
      client: client.id,
      model: event.model ?? client.usualModel,
      bytes,
      tokens: event.res_tokens ?? 0,
      imageTokens: event.image_tokens ?? 0,
      isError: event.is_error === true,
      unhelpful: outline.unhelpful,
    };
    const key = sampleKey(toolOf(event));
    const sample = touched.get(key) ?? { ...toolOf(event), entries: [] };
    touched.set(key, sample);
    sample.entries.push(entry);
    offered.set(entry, outline);
  }

  const added: [string, string][] = [];
  const evicted: string[] = [];
  for (const sample of touched.values()) {
    // A call that is offered again replaces itself.
    const distinct = new Map(sample.entries.map((entry) => [outlineKey(sample, entry), entry]));
    const kept = trimmed([...distinct.values()]);
    for (const [key, entry] of distinct) {
      const outline = offered.get(entry);
      if (!kept.has(entry)) evicted.push(key);
      else if (outline) added.push([key, deflateRawSync(JSON.stringify(outline)).toString("base64")]);
    }
    sample.entries = [...kept].sort((a, b) => a.rank - b.rank);
  }
  await samples.putMany(tx, touched);
  await outlines.putMany(tx, added);
  await outlines.delete(tx, evicted);
}

function trimmed(entries: Entry[]): Set<Entry> {
  const newestFirst = entries.toSorted((a, b) => b.ts - a.ts || a.rank - b.rank);
  const versions = [...new Set(newestFirst.map(({ version }) => version))].slice(0, VERSIONS);
  return new Set(
    versions.flatMap((version) =>
      [...byClass(newestFirst.filter((entry) => entry.version === version))].flatMap(([group, members]) => [
        ...members.toSorted((a, b) => a.rank - b.rank).slice(0, classQuota(group)),
        ...members.slice(0, NEWEST),
        ...members.filter(({ isError }) => isError).slice(0, ERRORS),
      ]),
    ),
  );
}

export function byClass(entries: Entry[]): Map<number, Entry[]> {
  const classes = new Map<number, Entry[]>();
  for (const entry of entries)
    classes.get(sizeClass(entry.bytes))?.push(entry) ?? classes.set(sizeClass(entry.bytes), [entry]);
  return classes;
}

export async function deleteSamples(
  tx: WriteTx,
  matches: (sample: { server: string; ts: number; importId: number }) => boolean,
): Promise<void> {
  for (const [key, sample] of await samples.list(tx)) {
    const gone = sample.entries.filter(({ ts, importId }) =>
      matches({ server: sample.server, ts, importId }),
    );
    if (gone.length === 0) continue;
    await outlines.delete(
      tx,
      gone.map((entry) => outlineKey(sample, entry)),
    );
    const entries = sample.entries.filter((entry) => !gone.includes(entry));
    await (entries.length > 0 ? samples.put(tx, key, { ...sample, entries }) : samples.delete(tx, [key]));
  }
}

/** By `sampleKey`. */
export function readSamples(
  tx: ReadTx,
  tools: { server: string; tool: string }[],
): Promise<Map<string, ToolSample>> {
  return samples.getMany(tx, tools.map(sampleKey));
}

/** An outline that has been evicted since its sample was read is left out. */
export async function readOutlines(
  tx: ReadTx,
  sample: ToolSample,
  entries: Entry[],
): Promise<Map<Entry, Outline>> {
  const found = await outlines.getMany(
    tx,
    entries.map((entry) => outlineKey(sample, entry)),
  );
  return new Map(
    entries.flatMap((entry) => {
      const packed = found.get(outlineKey(sample, entry));
      return packed ? [[entry, JSON.parse(inflateRawSync(Buffer.from(packed, "base64")).toString())]] : [];
    }),
  );
}
