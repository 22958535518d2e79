/** A slot holds a task's hash, a tool's position, and the number of calls. */
const FIELDS = 3;
const LEAST_SLOTS = 1024;

/** Calls by tool and task, in one open-addressed array: a `Map` keyed by 53-bit hashes is many times slower. */
export class TaskCounts {
  private data = new Float64Array(LEAST_SLOTS * FIELDS);
  private size = 0;

  /** A tool's tasks count only while their hashes are below its entry in `belowHash`, which may fall. */
  constructor(private readonly belowHash: Float64Array) {}

  /** True if the task is new to the tool. */
  add(tool: number, hash: number, calls: number): boolean {
    const { data } = this;
    const mask = data.length / FIELDS - 1;
    let slot = (hash ^ Math.imul(tool, 0x9e3779b1)) & mask;
    while (data[slot * FIELDS] !== 0 && (data[slot * FIELDS] !== hash || data[slot * FIELDS + 1] !== tool))
      slot = (slot + 1) & mask;
    const at = slot * FIELDS;
    data[at + 2]! += calls;
    if (data[at] !== 0) return false;
    data[at] = hash;
    data[at + 1] = tool;
    if (++this.size > 0.7 * mask) this.rebuild();
    return true;
  }

  visitAll(visit: (tool: number, hash: number, calls: number) => void, data = this.data): void {
    for (let at = 0; at < data.length; at += FIELDS) {
      const hash = data[at]!;
      const tool = data[at + 1]! | 0;
      if (hash !== 0 && hash < this.belowHash[tool]!) visit(tool, hash, data[at + 2]!);
    }
  }

  private rebuild(): void {
    const old = this.data;
    let kept = LEAST_SLOTS / 2;
    this.visitAll(() => kept++);
    this.data = new Float64Array(FIELDS * 2 ** Math.ceil(Math.log2(2.5 * kept)));
    this.size = 0;
    this.visitAll((tool, hash, calls) => this.add(tool, hash, calls), old);
  }
}
