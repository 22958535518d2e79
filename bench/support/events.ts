import { seeded } from "@/test/support/random";

export const DAY_MS = 86_400_000;
export const START_MS = Date.UTC(2026, 8, 1, 7, 13);

export interface Shape {
  calls: number;
  tools: number;
  days: number;
  callsPerTask: number;
  inTimeOrder: boolean;
}

export const CALLS = Number(process.env.TOOLWEIGHT_BENCH_CALLS ?? 10_000_000);
export const USUAL: Shape = { calls: CALLS, tools: 500, days: 30, callsPerTask: 20, inTimeOrder: true };

const CLIENTS = ["claude-code", "cursor", "codex"];
const VERSIONS = ["1.0.0", "1.1.0", "2.0.0"];
const OPEN_TASKS = 50;
const HEX = Array.from({ length: 65_536 }, (_, value) => value.toString(16).padStart(4, "0"));

export type Event = ReturnType<ReturnType<typeof createEvents>>;

/** Seeded size-only events. Every tool is equally likely with every client and version, which compresses worst. */
export function createEvents(shape: Shape, seed = 1, startMs = START_MS) {
  const random = seeded(seed);
  const hex = () => HEX[random.below(65_536)];
  const uuid = () => `${hex()}${hex()}-${hex()}-${hex()}-${hex()}-${hex()}${hex()}${hex()}`;
  const newTask = () => ({ id: uuid(), client: random.pick(CLIENTS) });
  const tasks = Array.from({ length: OPEN_TASKS }, newTask);
  const tools = Array.from({ length: shape.tools }, (_, index) => ({
    server: `server-${index % Math.ceil(shape.tools / 20)}`,
    tool: `tool_${index}`,
    medianBytes: random.heavy(2500, 1.2),
  }));
  let count = 0;
  return () => {
    const slot = random.below(OPEN_TASKS);
    if (random.next() * shape.callsPerTask < 1) tasks[slot] = newTask();
    const { server, tool, medianBytes } = random.pick(tools);
    const progress = shape.inTimeOrder ? count++ / shape.calls : random.next();
    return {
      id: uuid(),
      ts: startMs + Math.floor(progress * shape.days * DAY_MS),
      server,
      tool,
      task: tasks[slot]!.id,
      client: tasks[slot]!.client,
      version: random.pick(VERSIONS),
      req_bytes: random.heavy(150, 0.9),
      res_bytes: random.heavy(medianBytes, 1.3),
      duration_ms: random.heavy(120, 1.1),
      is_error: random.next() < 0.02,
    };
  };
}

/** As JSON.stringify with an ISO time would, but quickly, since the sender shares the cores with the server. */
export function toJson(e: Event): string {
  return `{"id":"${e.id}","ts":"${isoOf(e.ts)}","server":"${e.server}","tool":"${e.tool}","task":"${e.task}","client":"${e.client}","version":"${e.version}","req_bytes":${e.req_bytes},"res_bytes":${e.res_bytes},"duration_ms":${e.duration_ms},"is_error":${e.is_error}}`;
}

let minute = { ms: 0, text: "" };

function isoOf(ms: number): string {
  const rest = ms % 60_000;
  if (minute.ms !== ms - rest) minute = { ms: ms - rest, text: new Date(ms).toISOString().slice(0, 17) };
  const digits = String(100_000 + rest);
  return `${minute.text}${digits.slice(1, 3)}.${digits.slice(3)}Z`;
}

export function batchOf(next: () => Event, size = 1000): string {
  return `[${Array.from({ length: size }, () => toJson(next())).join()}]`;
}
