import { readFileSync, statSync } from "node:fs";

export interface Row {
  work: string;
  ours: string;
  peer?: string;
  ratio?: number;
  target?: string;
}

export const perSecond = (rate: number) => `${Math.round(rate).toLocaleString("en-US")}/s`;
export const inMs = (ms: number) => `${Math.round(ms).toLocaleString("en-US")} ms`;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export async function medianMs(runs: number, work: (run: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return median(times);
}

/** A process's resident memory, now or at its peak. Linux only. */
export function memoryMb(pid: number | undefined, field: "VmRSS" | "VmHWM"): number {
  const kib = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return Math.round((Number(kib) * 1024) / 1e6);
}

/** A database file and its write-ahead log. */
export function diskBytes(db: string): number {
  return statSync(db).size + (statSync(`${db}-wal`, { throwIfNoEntry: false })?.size ?? 0);
}

export async function fetchOk(url: string, init?: RequestInit): Promise<string> {
  const response = await fetch(url, init);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url}: ${response.status} ${text.slice(0, 300)}`);
  return text;
}

/** Makes Node print its peak memory as it exits. Not `maxRSS`, which starts at the memory of the parent process. */
export const PRINT_PEAK = [
  "--import",
  `data:text/javascript,import{readFileSync}from"node:fs";process.on("exit",()=>console.error(/VmHWM.*/.exec(readFileSync("/proc/self/status"))[0]))`,
];

/** From the standard error of such a process, in which each thread reports the peak of the whole. */
export function peakBytesIn(stderr: string): number {
  return Math.max(...Array.from(stderr.matchAll(/VmHWM:\s+(\d+)/g), ([, kib]) => 1024 * Number(kib)));
}
