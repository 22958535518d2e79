import { nearestRank, Sketch } from "@/lib/store/sketch";
import type { Stats } from "./answers";

/** Up to this many calls, percentiles are exact. */
export const EXACT_CALLS = 10_000;

/** The statistics of whole numbers: exact for up to `EXACT_CALLS` of them, then within 1% in bounded memory. */
export class Distribution {
  private values: number[] = [];
  private sketch: Sketch | undefined;

  add(value: number): void {
    if (this.sketch) {
      this.sketch.add(value);
    } else if (this.values.push(value) > EXACT_CALLS) {
      this.sketch = new Sketch();
      for (const each of this.values) this.sketch.add(each);
      this.values = [];
    }
  }

  stats(): Stats | null {
    if (this.sketch) return this.sketch.stats();
    const sorted = Float64Array.from(this.values).sort();
    const count = sorted.length;
    if (count === 0) return null;
    const at = (percentile: number) => sorted[nearestRank(percentile, count) - 1]!;
    const sum = sorted.reduce((total, value) => total + value);
    return { p50: at(50), p95: at(95), p99: at(99), max: at(100), sum, min: sorted[0]!, count };
  }
}
