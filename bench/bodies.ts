import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { recordingSources } from "@/ingest/sources/recording";
import { demoRecords } from "@/lib/demo/demo-records";
import { type CallEvent, type IngestRecord, isCallEvent } from "@/lib/event/event";
import { clientProfile } from "@/lib/measure/clients";
import { offeredBy } from "@/lib/measure/offered";
import { startServer } from "@/test/support/processes";
import { perSecond, type Row } from "./support/figures";
import { post } from "./support/load";

/** A new server outlines most calls, until each tool's sample is full. */
const FIRST_CALLS = 1500;
const CALLS = 20_000;
const CALLS_PER_REQUEST = 20;

/** Calls with whole results: those of the recordings in the data folder, or without one the demo's. */
function loadCalls(): CallEvent[] {
  const data = process.env.TOOLWEIGHT_BENCH_DATA;
  const records: IngestRecord[] = data ? [] : [...demoRecords(Date.UTC(2026, 9, 1))];
  for (const file of data ? readdirSync(join(data, "recordings")) : []) {
    const reader = recordingSources[0]!.open({
      path: file,
      prices: {},
      emit: (record) => records.push(record),
      reject() {},
    });
    for (const line of readFileSync(join(data!, "recordings", file), "utf8").split("\n"))
      if (line) reader.line(Buffer.from(line), 1);
    reader.end();
  }
  return records.filter(isCallEvent).filter(({ result }) => result !== undefined);
}

export async function run(): Promise<Row[]> {
  const calls = loadCalls();
  // The peer counts only the text that reaches the model, already parsed, and with its cache warm.
  const texts = calls.flatMap(({ result }) =>
    offeredBy(result, clientProfile(null)).texts.map(({ text }) => text),
  );
  const tokenize = () =>
    texts.reduce((sum, text) => sum + countTokens(text, { disallowedSpecial: new Set() }), 0);
  tokenize();
  const peerStart = performance.now();
  for (let round = 0; round < 3; round++) tokenize();
  const peer = (3000 * calls.length) / (performance.now() - peerStart);

  const bodies = calls.map(({ server, tool, arguments: args, result }) =>
    JSON.stringify({ server, tool, arguments: args, result }).slice(1),
  );
  const server = await startServer();
  try {
    let sent = 0;
    const event = () => `{"id":"${sent}","ts":${Date.now()},${bodies[sent++ % bodies.length]}`;
    const start = performance.now();
    const rows: Row[] = [];
    for (const upTo of [FIRST_CALLS, CALLS]) {
      await post([`${server.url}/api/v1/events`], 4, () =>
        sent < upTo ? `[${Array.from({ length: CALLS_PER_REQUEST }, event).join()}]` : undefined,
      );
      const ours = (1000 * sent) / (performance.now() - start);
      rows.push({
        work: `Ingest of a new server's first ${upTo.toLocaleString("en")} calls with full bodies, beside o200k alone`,
        ours: perSecond(ours),
        peer: perSecond(peer),
        ratio: ours / peer,
        target: "2x",
      });
    }
    return rows;
  } finally {
    await server.stop();
  }
}
