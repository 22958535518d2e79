/** Bits for each hash, and how many of them it sets. */
export interface Density {
  bits: number;
  probes: number;
}

/** Takes about one other hash in 30 for one that was added. */
export const ROUGH: Density = { bits: 8, probes: 3 };
/** About one in 90,000. */
export const FINE: Density = { bits: 24, probes: 14 };

/** A Bloom filter of 53-bit hashes. It never misses one that was added. */
export class BitFilter {
  readonly words: Int32Array;
  private readonly probes: number;
  /** Maps 32 random bits to the position of one. */
  private readonly scale: number;

  constructor(capacity: number, { bits, probes }: Density) {
    this.words = new Int32Array(Math.min(Math.ceil((capacity * bits + 1) / 32), 2 ** 26 - 1));
    this.probes = probes;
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
