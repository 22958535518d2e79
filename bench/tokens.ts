import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run as runCommand } from "@/test/support/processes";

const MB = 1_000_000;
const TEXT_BYTES = 50 * MB;
const TARGET_MB_PER_SECOND = 60;
const CLAUDE = "claude-sonnet-5-5";
/** The peer is gpt-tokenizer's o200k, which is what the same command runs for this model. */
const GPT = "gpt-5.5";

let seed = 4747;
function random(below: number): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * below);
}

const WORDS =
  `the request failed because its token had expired while a worker was retrying uploads to storage;
  see getUserById, HTTP 503 or src/queue/consumer.ts for details on throttling and idempotent migrations`.split(
    /\s+/,
  );
const JAPANESE =
  "注文した 商品が まだ 届いていません。 配送状況を 確認して いただけますか。 請求書の 住所を 変更".split(
    " ",
  );

const some = (words: string[], count: number, gap: string) =>
  Array.from({ length: count }, () => words[random(words.length)]).join(gap);
const bytes = (count: number) => Buffer.from(Array.from({ length: count }, () => random(256)));

const TEXTS: Record<string, () => string> = {
  "minified JSON": () =>
    JSON.stringify({
      id: bytes(16).toString("hex"),
      number: random(100_000),
      title: some(WORDS, 8, " "),
      user: { login: some(WORDS, 2, "-"), url: `https://example.com/users/${random(1e6)}` },
      body: some(WORDS, 40, " "),
    }),
  prose: () => `${some(WORDS, 60, " ")}.\n\n`,
  Japanese: () => `${some(JAPANESE, 30, "")}\n`,
  base64: () => bytes(3000).toString("base64"),
};

function textOf(piece: () => string): string {
  const pieces: string[] = [];
  for (let size = 0; size < TEXT_BYTES; size += Buffer.byteLength(pieces.at(-1)!)) pieces.push(piece());
  return pieces.join("");
}

export async function run() {
  const folder = mkdtempSync(join(tmpdir(), "toolweight-bench-"));

  /** The built command, from start to exit. */
  async function seconds(model: string, text: string): Promise<number> {
    const file = join(folder, "text");
    writeFileSync(file, text);
    const start = performance.now();
    const { code, stderr } = await runCommand(["count", "--model", model, "--json", file]);
    if (code !== 0) throw new Error(stderr);
    return (performance.now() - start) / 1000;
  }

  /** Reading and decoding the file are included; the start of the process is not. */
  async function megabytesPerSecond(model: string, text: string): Promise<number> {
    return Buffer.byteLength(text) / MB / ((await seconds(model, text)) - (await seconds(model, "a")));
  }

  try {
    const rows = [];
    for (const [name, piece] of Object.entries(TEXTS)) {
      const text = textOf(piece);
      const ours = await megabytesPerSecond(CLAUDE, text);
      const peer = await megabytesPerSecond(GPT, text.slice(0, text.length / 5));
      rows.push({
        work: `Count Claude's tokens in ${TEXT_BYTES / MB} MB of ${name}`,
        ours: `${ours.toFixed(0)} MB/s`,
        peer: `gpt-tokenizer ${peer.toFixed(1)} MB/s`,
        ratio: ours / peer,
        target: `${TARGET_MB_PER_SECOND} MB/s`,
      });
    }
    for (const model of [CLAUDE, GPT]) {
      const [short, long] = [
        await seconds(model, "a".repeat(10 * MB)),
        await seconds(model, "a".repeat(40 * MB)),
      ];
      rows.push({
        work: `Count a run of one character for ${model}`,
        ours: `10 MB in ${short.toFixed(2)} s, 40 MB in ${long.toFixed(2)} s`,
        target: "linear",
      });
    }
    return rows;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
