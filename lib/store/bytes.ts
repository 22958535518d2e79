/** Whole numbers up to 2^53 as variable-length bytes: seven bits each, lowest first. */

export class ByteWriter {
  bytes = new Uint8Array(1 << 16);
  length = 0;

  /** Must come before writes, which do not check for room. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = new Uint8Array((this.length + count) * 2);
    grown.set(this.bytes);
    this.bytes = grown;
  }

  write(value: number): void {
    const { bytes } = this;
    let at = this.length;
    let large = value;
    // Division is needed only until the rest fits the integer operators.
    for (; large >= 2 ** 31; large = Math.floor(large / 128)) bytes[at++] = (large & 127) | 128;
    let rest = large | 0;
    for (; rest >= 128; rest >>= 7) bytes[at++] = (rest & 127) | 128;
    bytes[at++] = rest;
    this.length = at;
  }

  /** Writes a bit for each number that is not 0, then those numbers. */
  writeSparse(values: Float64Array): void {
    let present = 0;
    for (let i = 0; i < values.length; i++) if (values[i] !== 0) present |= 1 << i;
    this.write(present);
    for (let i = 0; i < values.length; i++) if (values[i] !== 0) this.write(values[i]!);
  }

  /** Starts a section of under 64 KiB that a reader can skip. Pass the result to `endSection`. */
  startSection(): number {
    this.length += 2;
    return this.length;
  }

  endSection(start: number): void {
    this.bytes[start - 2] = (this.length - start) & 255;
    this.bytes[start - 1] = (this.length - start) >> 8;
  }
}

export class ByteReader {
  bytes: Uint8Array = new Uint8Array(0);
  at = 0;

  read(): number {
    const { bytes } = this;
    let at = this.at;
    let byte = bytes[at++]!;
    let value = byte & 127;
    for (let scale = 128; byte >= 128; scale *= 128) {
      byte = bytes[at++]!;
      value += (byte & 127) * scale;
    }
    this.at = at;
    return value;
  }

  /** Adds what `writeSparse` wrote to `sums`. */
  addSparse(sums: Float64Array): void {
    for (let present = this.read() | 0; present !== 0; present &= present - 1) {
      sums[31 - Math.clz32(present & -present)]! += this.read();
    }
  }

  /** Enters a section, and returns where it ends. */
  enterSection(): number {
    this.at += 2;
    return this.at + this.bytes[this.at - 2]! + (this.bytes[this.at - 1]! << 8);
  }
}
