import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SLOT_BYTES = 16;
const FILTER_BITS = 2 ** 27;

/** A full table that was written to disk, and the span of the times of its rows. */
interface Run {
  position: number;
  firstMs: number;
  lastMs: number;
}

/**
 * Numbers the rows that have the same content, exactly and in flat memory, whatever their order. Counts live in a
 * hash table of pairs (hash, count), which goes to a temporary file whenever it is half full. Identical rows have the
 * same time, so a log in order of time hardly ever looks there, and a Bloom filter spares the others most looks.
 */
export function createOccurrences(slots = 2 ** 19) {
  const table = new Float64Array(2 * slots);
  const page = new Float64Array(2);
  const runs: Run[] = [];
  let spilled: { file: number; filter: Uint8Array } | undefined;
  let used = 0;
  let firstMs = Number.POSITIVE_INFINITY;
  let lastMs = Number.NEGATIVE_INFINITY;

  const after = (slot: number) => (slot + 1) & (slots - 1);
  const filterBits = (hash: number) => [hash & (FILTER_BITS - 1), Math.floor(hash / 2 ** 26)];

  function spill(): void {
    spilled ??= { file: openTemporaryFile(), filter: new Uint8Array(FILTER_BITS / 8) };
    const { file, filter } = spilled;
    for (let i = 0; i < table.length; i += 2) {
      if (table[i + 1] === 0) continue;
      for (const bit of filterBits(table[i] as number))
        filter[bit >>> 3] = (filter[bit >>> 3] as number) | (1 << (bit & 7));
    }
    writeFileSync(file, table);
    runs.unshift({ position: runs.length * table.byteLength, firstMs, lastMs });
    table.fill(0);
    [used, firstMs, lastMs] = [0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  }

  /** The newest run that has the hash has its whole count. */
  function countOnDisk(hash: number, timeMs: number): number {
    if (!spilled) return 0;
    const { file, filter } = spilled;
    for (const run of runs) {
      if (timeMs < run.firstMs || timeMs > run.lastMs) continue;
      if (filterBits(hash).some((bit) => !((filter[bit >>> 3] as number) & (1 << (bit & 7))))) return 0;
      for (let slot = hash & (slots - 1); ; slot = after(slot)) {
        readSync(file, page, 0, SLOT_BYTES, run.position + slot * SLOT_BYTES);
        if (page[1] === 0) break;
        if (page[0] === hash) return page[1] as number;
      }
    }
    return 0;
  }

  return {
    /** 1 for the first row with this hash, 2 for the second, and so on. */
    next(hash: number, timeMs: number): number {
      if (used >= slots / 2) spill();
      let slot = hash & (slots - 1);
      while (table[2 * slot + 1] !== 0 && table[2 * slot] !== hash) slot = after(slot);
      let count = table[2 * slot + 1] as number;
      if (count === 0) {
        count = countOnDisk(hash, timeMs);
        table[2 * slot] = hash;
        used++;
        firstMs = Math.min(firstMs, timeMs);
        lastMs = Math.max(lastMs, timeMs);
      }
      table[2 * slot + 1] = count + 1;
      return count + 1;
    },
    close(): void {
      if (spilled) closeSync(spilled.file);
    },
  };
}

/** It has no name, so it goes when it is closed or the process dies. */
function openTemporaryFile(): number {
  const path = join(tmpdir(), `toolweight-${randomUUID()}`);
  const file = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return file;
}
