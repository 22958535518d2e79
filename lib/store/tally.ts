import { LIMIT_TOKENS, WARNING_TOKENS } from "@/lib/measure/delivery";
import { FAMILIES } from "@/lib/measure/families";
import type { ByteReader, ByteWriter } from "./bytes";
import { BASIS_SHIFT, type Calls, FLAG, UNKNOWN } from "./calls";
import { JUDGED_COLUMNS, type SeriesRules, Verdict } from "./rules";
import { Sketch } from "./sketch";

/** Positions in a tally's `sums`. `basis` is the first of four, in the order of `BASES`. */
export const SUM = {
  calls: 0,
  errors: 1,
  uncertain: 2,
  measured: 3,
  measuredSends: 4,
  measuredPriced: 5,
  measuredNanoUsd: 6,
  basis: 7,
} as const;
const SUM_COUNT = 11;

/** Positions in the `sums` of one family. The last two are tokens that a limit kept from the bill, and from the model. */
export const TOKEN_SUM = {
  over10k: 0,
  over25k: 1,
  offloaded: 2,
  truncated: 3,
  unbilled: 4,
  undelivered: 5,
} as const;
const TOKEN_SUM_COUNT = 6;

export const TALLIED_COLUMNS = [
  ...JUDGED_COLUMNS,
  "ts",
  "reqBytes",
  "durationUs",
  "measuredSends",
  "measuredNanoUsd",
] as const;
export const RES_BYTES_COLUMNS = ["series", "ts", "resBytes"] as const;
/** Room for one record, whose six sketches stay far below 32 KiB each. */
const RECORD_BYTES = 6 * 32_768;

export const EVERY_FAMILY = -1;
/** In place of a family: only the number of calls, their times and `resBytes` are wanted. */
export const RES_BYTES_ONLY = -2;

/**
 * The mergeable totals of some calls. Token figures are kept once for each tokenizer family, so that any model
 * can be chosen later and its threshold counts are still exact. A query needs only one family for each series:
 * it passes that, and finds the figures in `families[0]`.
 */
export class Tally {
  readonly sums = new Float64Array(SUM_COUNT);
  firstMs = Number.POSITIVE_INFINITY;
  lastMs = 0;
  readonly resBytes = new Sketch();
  readonly reqBytes = new Sketch();
  readonly durationUs = new Sketch();
  readonly families = FAMILIES.map(() => ({ sums: new Float64Array(TOKEN_SUM_COUNT), tokens: new Sketch() }));
  private readonly sizes = [this.resBytes, this.reqBytes, this.durationUs];
  private readonly verdict = new Verdict();

  /** Adds the rows from `from` up to `to`, which are all judged by `rules`. */
  addCalls(calls: Calls, from: number, to: number, rules: SeriesRules, family: number): void {
    const { sums } = this;
    const { ts, flags, resBytes, reqBytes, tokens, durationUs, measuredSends, measuredNanoUsd } = calls;
    sums[SUM.calls]! += to - from;
    for (let row = from; row < to; row++) {
      if (ts[row]! < this.firstMs) this.firstMs = ts[row]!;
      if (ts[row]! > this.lastMs) this.lastMs = ts[row]!;
      if (resBytes[row] !== UNKNOWN) this.resBytes.add(resBytes[row]!);
      if (family === RES_BYTES_ONLY) continue;
      if (reqBytes[row] !== UNKNOWN) this.reqBytes.add(reqBytes[row]!);
      if (flags[row]! & FLAG.error) sums[SUM.errors]!++;
      if (flags[row]! & FLAG.uncertain) sums[SUM.uncertain]!++;
      if (tokens[row] !== UNKNOWN) sums[SUM.basis + ((flags[row]! >> BASIS_SHIFT) & 3)]!++;
      if (durationUs[row] !== UNKNOWN) this.durationUs.add(durationUs[row]!);
      if (measuredSends[row] !== UNKNOWN) {
        sums[SUM.measured]!++;
        sums[SUM.measuredSends]! += measuredSends[row]!;
      }
      if (measuredNanoUsd[row] !== UNKNOWN) {
        sums[SUM.measuredPriced]!++;
        sums[SUM.measuredNanoUsd]! += measuredNanoUsd[row]!;
      }
    }
    if (family === RES_BYTES_ONLY) return;
    if (family !== EVERY_FAMILY) this.addTokens(calls, from, to, rules, family, 0);
    else
      for (let each = 0; each < FAMILIES.length; each++) this.addTokens(calls, from, to, rules, each, each);
  }

  private addTokens(
    calls: Calls,
    from: number,
    to: number,
    rules: SeriesRules,
    family: number,
    slot: number,
  ): void {
    const { verdict } = this;
    const { sums, tokens } = this.families[slot]!;
    for (let row = from; row < to; row++) {
      if (!verdict.judge(calls, row, rules, family)) continue;
      tokens.add(verdict.tokens);
      if (verdict.tokens > WARNING_TOKENS) sums[TOKEN_SUM.over10k]!++;
      if (verdict.tokens > LIMIT_TOKENS) sums[TOKEN_SUM.over25k]!++;
      if (verdict.outcome === "inline") continue;
      sums[verdict.outcome === "offloaded" ? TOKEN_SUM.offloaded : TOKEN_SUM.truncated]!++;
      sums[TOKEN_SUM.unbilled]! += verdict.tokens - verdict.billed;
      sums[TOKEN_SUM.undelivered]! += verdict.tokens - verdict.delivered;
    }
  }

  /** Writes a record. With one `family`, the sections of the others are left empty. */
  write(writer: ByteWriter, family: number): void {
    writer.reserve(RECORD_BYTES);
    writer.writeSparse(this.sums);
    writer.write(this.firstMs);
    writer.write(this.lastMs - this.firstMs);
    for (const sketch of this.sizes) {
      const start = writer.startSection();
      sketch.write(writer);
      writer.endSection(start);
    }
    for (let each = 0; each < FAMILIES.length; each++) {
      const start = writer.startSection();
      if (family === EVERY_FAMILY || family === each) {
        const { sums, tokens } = this.families[family === EVERY_FAMILY ? each : 0]!;
        writer.writeSparse(sums);
        tokens.write(writer);
      }
      writer.endSection(start);
    }
  }

  /** Adds a written record. */
  merge(reader: ByteReader, family: number): void {
    reader.addSparse(this.sums);
    const firstMs = reader.read();
    this.firstMs = Math.min(this.firstMs, firstMs);
    this.lastMs = Math.max(this.lastMs, firstMs + reader.read());
    this.resBytes.merge(reader, reader.enterSection());
    if (family === RES_BYTES_ONLY) return;
    this.reqBytes.merge(reader, reader.enterSection());
    this.durationUs.merge(reader, reader.enterSection());
    for (let each = 0; each < FAMILIES.length; each++) {
      const end = reader.enterSection();
      if (family === EVERY_FAMILY || family === each) {
        const { sums, tokens } = this.families[family === EVERY_FAMILY ? each : 0]!;
        reader.addSparse(sums);
        tokens.merge(reader, end);
      }
      reader.at = end;
    }
  }

  clear(): void {
    this.sums.fill(0);
    this.firstMs = Number.POSITIVE_INFINITY;
    this.lastMs = 0;
    for (const sketch of this.sizes) sketch.clear();
    for (const { sums, tokens } of this.families) {
      sums.fill(0);
      tokens.clear();
    }
  }
}
