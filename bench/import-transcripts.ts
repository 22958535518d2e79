import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "@/cli/package-path";
import { formatBytes, formatCount, formatDuration } from "@/lib/format";
import { PRINT_PEAK, peakBytesIn } from "./support/figures";
import { ccusagePath } from "./transcripts/ccusage";
import { freshCopies, seedTranscripts } from "./transcripts/corpus";

const CORPUS_BYTES = 800e6;
const ONE_FILE_BYTES = 600e6;
const ROUNDS = 3;

export async function run() {
  const home = mkdtempSync(join(tmpdir(), "toolweight-bench-"));
  try {
    return measure(home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function measure(home: string) {
  const projects = join(home, ".claude", "projects");
  const copies = freshCopies(seedTranscripts(process.env.TOOLWEIGHT_BENCH_DATA));
  mkdirSync(join(projects, "p"), { recursive: true });
  let [files, bytes, databases] = [0, 0, 0];

  const addFile = () => {
    const copy = copies.next().value;
    writeFileSync(join(projects, "p", `${files++}.jsonl`), copy, { flush: true });
    bytes += copy.length;
  };
  const toolweight = (...args: string[]) =>
    timed(home, process.execPath, [...PRINT_PEAK, packagePath("dist/cli/main.js"), ...args]);
  const newDatabase = () => join(home, `${databases++}.db`);

  while (bytes < CORPUS_BYTES / 10) addFile();
  const tenth = toolweight("import", projects, "--db", newDatabase());
  while (bytes < CORPUS_BYTES) addFile();

  const rounds = Array.from({ length: ROUNDS }, () => {
    const db = newDatabase();
    const peer = timed(home, ccusagePath(), ["claude", "daily", "--json", "--offline"]);
    const first = toolweight("import", projects, "--db", db);
    addFile();
    const second = toolweight("import", projects, "--db", db);
    const report = toolweight("report", "--db", db, "--format", "json");
    return { peerMs: peer.ms, firstMs: first.ms, againMs: second.ms + report.ms, first, report };
  });
  const median = (key: "peerMs" | "firstMs" | "againMs") =>
    rounds.map((round) => round[key]).sort((a, b) => a - b)[ROUNDS >> 1]!;
  const beside = (key: "firstMs" | "againMs") => ({
    ours: formatDuration(median(key)),
    peer: `ccusage ${formatDuration(median("peerMs"))}`,
    ratio: median(key) / median("peerMs"),
  });
  const { tools } = JSON.parse(rounds.at(-1)!.report.stdout) as { tools: { calls: number }[] };
  const calls = tools.reduce((sum, tool) => sum + tool.calls, 0);
  const peakBytes = Math.max(...rounds.map(({ first }) => first.peakBytes));

  rmSync(projects, { recursive: true });
  const long = join(home, "long.jsonl");
  for (let written = 0; written < ONE_FILE_BYTES; ) {
    const copy = copies.next().value;
    appendFileSync(long, copy);
    written += copy.length;
  }
  const oneFile = toolweight("import", long, "--db", newDatabase());

  const corpus = `${formatBytes(bytes)} of transcripts (${formatCount(files)} files, ${formatCount(calls)} calls)`;
  return [
    { work: `First import of ${corpus}`, ...beside("firstMs"), target: "at most 3x the time" },
    {
      work: "Second import with one new file, and the report",
      ...beside("againMs"),
      target: "at most 0.5x the time",
    },
    { work: "Peak memory of the first import", ours: formatBytes(peakBytes), target: "at most 400 MB" },
    {
      work: "Peak memory on a tenth of those transcripts",
      ours: formatBytes(tenth.peakBytes),
      target: "about the same",
    },
    {
      work: `Peak memory on one transcript of ${formatBytes(ONE_FILE_BYTES)}`,
      ours: formatBytes(oneFile.peakBytes),
    },
  ];
}

function timed(home: string, program: string, args: string[]) {
  const startMs = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    env: { HOME: home },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const ms = performance.now() - startMs;
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
  return { ms, stdout, peakBytes: peakBytesIn(stderr) };
}
