/** A slot holds a task's hash, its cached and its uncached cost, and 1 if it is assumed. */
const FIELDS = 4;
export const NO_COST = -1;

export type TaskVisitor = (hash: number, cached: number, uncached: number, assumed: number) => void;

/** Costs by task hash, in one open-addressed array: a `Map` of a million tasks is far slower and larger. */
export class TaskTable {
  size = 0;
  private data = new Float64Array(1024 * FIELDS);

  /** `cached` is `NO_COST` for calls that have none. A task has none until some call does. */
  add(hash: number, cached: number, uncached: number, assumed: number): void {
    const { data } = this;
    const mask = data.length - 1;
    let slot = (hash << 2) & mask;
    while (data[slot] !== hash && data[slot] !== 0) slot = (slot + FIELDS) & mask;
    const before = data[slot] === 0 ? NO_COST : data[slot + 1]!;
    data[slot + 1] = before < 0 ? cached : cached < 0 ? before : before + cached;
    data[slot + 2]! += uncached;
    if (assumed !== 0) data[slot + 3] = 1;
    if (data[slot] !== 0) return;
    data[slot] = hash;
    if (++this.size * FIELDS > data.length * 0.6) this.grow();
  }

  /** Hands over every task, and forgets them. */
  drain(visit: TaskVisitor, data = this.data): void {
    this.size = 0;
    for (let slot = 0; slot < data.length; slot += FIELDS) {
      if (data[slot] !== 0) visit(data[slot]!, data[slot + 1]!, data[slot + 2]!, data[slot + 3]!);
    }
    data.fill(0);
  }

  private grow(): void {
    const old = this.data;
    this.data = new Float64Array(old.length * 2);
    this.drain((hash, cached, uncached, assumed) => this.add(hash, cached, uncached, assumed), old);
  }
}
