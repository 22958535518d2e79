import type { Stats } from "@/lib/query/answers";
import type { ByteReader, ByteWriter } from "./bytes";

/** A bucket's value lies within this of all that it holds. The rest of the promised 1% is left for rounding. */
const ERROR = 0.0095;
/** Numbers with the same leading ten bits share a cell, and a bucket is a run of cells. */
const CELL_BITS = 9;
const CELLS = (53 - CELL_BITS + 1) << CELL_BITS;

const POWERS_OF_TWO = Float64Array.from({ length: 54 }, (_, power) => 2 ** power);
const bucketOfCell = new Uint16Array(CELLS);
const bucketValues: number[] = [];

for (let cell = 0; cell < CELLS; ) {
  const shift = Math.max(0, (cell >> CELL_BITS) - 1);
  const startOf = (index: number) => (index - (shift << CELL_BITS)) * POWERS_OF_TWO[shift]!;
  const low = startOf(cell);
  // No bucket spans a power of two, so that size classes can be counted exactly.
  const powerOfTwo = 2 ** digitsOf(low);
  const value = Math.min(Math.floor(low * (1 + ERROR)), powerOfTwo - 1);
  do bucketOfCell[cell++] = bucketValues.length;
  while (startOf(cell) < powerOfTwo && (startOf(cell + 1) - 1) * (1 - ERROR) <= value);
  bucketValues.push(value);
}

const WORDS = (bucketValues.length >> 5) + 1;
const listed = new Int32Array(WORDS << 5);

/** How many binary digits a whole number has. */
export function digitsOf(value: number): number {
  return value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
}

function bucketOf(value: number): number {
  return value < 2 ** 31 ? bucketOfSmall(value | 0) : bucketOfLarge(value);
}

function bucketOfSmall(value: number): number {
  const shift = 31 - CELL_BITS - Math.clz32(value | (1 << CELL_BITS));
  return bucketOfCell[(shift << CELL_BITS) + (value >> shift)]!;
}

function bucketOfLarge(value: number): number {
  const shift = digitsOf(value) - CELL_BITS - 1;
  return bucketOfCell[(shift << CELL_BITS) + Math.floor(value / POWERS_OF_TWO[shift]!)]!;
}

/** The position, counted from 1, of a percentile among sorted values. */
export function nearestRank(percentile: number, count: number): number {
  return Math.ceil((percentile * count) / 100);
}

/** A mergeable histogram of whole numbers, with exact count, sum and extremes, and percentiles within 1%. */
export class Sketch {
  count = 0;
  sum = 0;
  min = Number.POSITIVE_INFINITY;
  max = -0.5;
  private merged = false;
  private readonly counts = new Int32Array(WORDS << 5);
  /** A bit for each bucket that may be in use, so that writing a few values need not look at every bucket. */
  private readonly used = new Int32Array(WORDS);

  add(value: number): void {
    this.include(1, value, value, value);
    const bucket = bucketOf(value);
    this.counts[bucket]!++;
    this.used[bucket >> 5]! |= 1 << bucket;
  }

  private include(count: number, sum: number, min: number, max: number): void {
    this.count += count;
    this.sum += sum;
    if (min < this.min) this.min = min;
    if (max > this.max) this.max = max;
  }

  clear(): void {
    if (this.count === 0) return;
    this.counts.fill(0, bucketOf(this.min), bucketOf(this.max) + 1);
    this.used.fill(0);
    this.merged = false;
    this.count = 0;
    this.sum = 0;
    this.min = Number.POSITIVE_INFINITY;
    this.max = -0.5;
  }

  /**
   * Writes its count and extremes, which say all of one or two values. For more, the sum follows, then for each bucket
   * in use the step from the one before and its count.
   */
  write(writer: ByteWriter): void {
    if (this.count === 0) return;
    const { counts } = this;
    writer.write(this.count);
    writer.write(this.min);
    if (this.count > 1) writer.write(this.max);
    if (this.count <= 2) return;
    writer.write(this.sum);
    const { bytes } = writer;
    let at = writer.length | 0;
    let previous = bucketOf(this.min);
    for (let i = 0, length = this.listBuckets(); i < length; i++) {
      const bucket = listed[i]!;
      const step = bucket - previous;
      const count = counts[bucket]!;
      previous = bucket;
      if ((step | count) < 128) {
        bytes[at] = step;
        bytes[at + 1] = count;
        at = (at + 2) | 0;
      } else {
        writer.length = at;
        writer.write(step);
        writer.write(count);
        at = writer.length | 0;
      }
    }
    writer.length = at;
  }

  /** Puts the buckets in use into `listed`, smallest first, and returns their number. */
  private listBuckets(): number {
    const { counts, used } = this;
    const first = bucketOf(this.min);
    const last = bucketOf(this.max);
    let length = 0;
    if (this.merged) {
      // Merging sets no bits, to keep its loop short. Whether a bucket is empty is a toss-up, so there is no branch on it.
      for (let bucket = first; bucket <= last; bucket++) {
        listed[length] = bucket;
        length += (0 - counts[bucket]!) >>> 31;
      }
      return length;
    }
    for (let word = first >> 5; word <= last >> 5; word++)
      for (let bits = used[word]!; bits !== 0; bits &= bits - 1)
        listed[length++] = (word << 5) + 31 - Math.clz32(bits & -bits);
    return length;
  }

  /** Adds a written sketch that runs up to `end`. */
  merge(reader: ByteReader, end: number): void {
    if (reader.at === end) return;
    const added = reader.read();
    if (added <= 2) {
      while (reader.at < end) this.add(reader.read());
      return;
    }
    const min = reader.read();
    const max = reader.read();
    this.include(added, reader.read(), min, max);
    this.merged = true;
    const { counts } = this;
    const { bytes } = reader;
    let bucket = bucketOf(min);
    // The leaderboard spends most of its time here, and nearly every number is one byte.
    for (let at = reader.at | 0, stop = end | 0; at < stop; ) {
      const step = bytes[at]!;
      const count = bytes[at + 1]!;
      if ((step | count) < 128) {
        bucket = (bucket + step) | 0;
        counts[bucket] = (counts[bucket]! + count) | 0;
        at = (at + 2) | 0;
      } else {
        reader.at = at;
        bucket = (bucket + reader.read()) | 0;
        counts[bucket]! += reader.read();
        at = reader.at | 0;
      }
    }
    reader.at = end;
  }

  /** Keeps of each value only how many binary digits it has, which takes far less room. */
  coarsen(): void {
    const { counts } = this;
    let kept = -1;
    for (let i = 0, length = this.count > 0 ? this.listBuckets() : 0; i < length; i++) {
      const bucket = listed[i]!;
      if (kept < 0 || digitsOf(bucketValues[bucket]!) > digitsOf(bucketValues[kept]!)) kept = bucket;
      else {
        counts[kept]! += counts[bucket]!;
        counts[bucket] = 0;
      }
    }
    this.merged = true;
  }

  /** Visits the buckets in use, smallest first. */
  forEach(visit: (value: number, count: number) => void): void {
    if (this.count === 0) return;
    for (let bucket = bucketOf(this.min), last = bucketOf(this.max); bucket <= last; bucket++) {
      const count = this.counts[bucket]!;
      if (count > 0) visit(Math.min(Math.max(bucketValues[bucket]!, this.min), this.max), count);
    }
  }

  stats(): Stats | null {
    const { count, sum, min, max, counts } = this;
    if (count === 0) return null;
    let bucket = bucketOf(min) - 1;
    let seen = 0;
    const at = (percentile: number) => {
      const rank = nearestRank(percentile, count);
      while (seen < rank) seen += counts[++bucket]!;
      return rank === count ? max : Math.min(Math.max(bucketValues[bucket]!, min), max);
    };
    return { p50: at(50), p95: at(95), p99: at(99), max, sum, min, count };
  }
}
