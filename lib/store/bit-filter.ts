/** More probes than this would hardly make a filter more certain, only slower. */
const MOST_PROBES = 7;

/**
 * A Bloom filter of 53-bit hashes. It never misses one that was added, and takes another for one of them about once in
 * 30 times with 8 bits for each, and once in 5,000 with 20.
 */
export class BitFilter {
  readonly words: Int32Array;
  private readonly probes: number;
  /** Maps 32 random bits to the position of one. */
  private readonly scale: number;

  constructor(capacity: number, bitsEach: number) {
    this.words = new Int32Array(Math.min(Math.ceil((capacity * bitsEach + 1) / 32), 2 ** 26 - 1));
    this.probes = Math.min(MOST_PROBES, Math.round(bitsEach / 3));
    this.scale = this.words.length / 2 ** 27;
  }

  /** False if it seemed to be there already. */
  add(hash: number): boolean {
    const { words, scale } = this;
    const step = stepOf(hash);
    let missing = 0;
    for (let probe = 0, spot = hash | 0; probe < this.probes; probe++, spot = (spot + step) | 0) {
      const bit = ((spot >>> 0) * scale) | 0;
      missing |= ~words[bit >> 5]! & (1 << bit);
      words[bit >> 5]! |= 1 << bit;
    }
    return missing !== 0;
  }

  mayHave(hash: number): boolean {
    const { words, scale } = this;
    const step = stepOf(hash);
    for (let probe = 0, spot = hash | 0; probe < this.probes; probe++, spot = (spot + step) | 0) {
      const bit = ((spot >>> 0) * scale) | 0;
      if ((words[bit >> 5]! & (1 << bit)) === 0) return false;
    }
    return true;
  }
}

function stepOf(hash: number): number {
  return Math.imul(hash / 2 ** 21, 0x9e3779b1);
}
