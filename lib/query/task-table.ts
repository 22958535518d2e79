const FIELDS = 4;
/** Where a slot's figures lie, after its hash. A cost is -1 until a priced call adds to it. */
export const TASK = { cached: 1, uncached: 2, assumed: 3 } as const;

/** Figures by task hash, in one open-addressed array: a `Map` of a million tasks is far slower and larger. */
export class TaskTable {
  data = new Float64Array(1024 * FIELDS);
  size = 0;

  /** The position in `data` of a task's slot, which is added if it is new. It holds until the next call. */
  slotOf(hash: number): number {
    const { data } = this;
    const mask = data.length - 1;
    let slot = (hash * FIELDS) & mask;
    for (; data[slot] !== hash; slot = (slot + FIELDS) & mask) {
      if (data[slot] !== 0) continue;
      if (this.size * FIELDS > data.length * 0.6) return this.grow().slotOf(hash);
      data[slot] = hash;
      data[slot + TASK.cached] = -1;
      this.size++;
      break;
    }
    return slot;
  }

  visitAll(visit: (data: Float64Array, slot: number) => void): void {
    for (let slot = 0; slot < this.data.length; slot += FIELDS)
      if (this.data[slot] !== 0) visit(this.data, slot);
  }

  private grow(): this {
    const old = Object.assign(new TaskTable(), this);
    this.data = new Float64Array(old.data.length * 2);
    this.size = 0;
    old.visitAll((data, from) => {
      const to = this.slotOf(data[from]!);
      for (let field = 1; field < FIELDS; field++) this.data[to + field] = data[from + field]!;
    });
    return this;
  }
}
