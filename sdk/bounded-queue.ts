export interface BoundedQueue<T> {
  /** False if there is no room. An empty queue takes an item of any size. */
  add(item: T, size: number): boolean;
  /** The oldest items that fit in `size`, and at least one if there is any. They stay in the queue. */
  peek(size: number): T[];
  remove(count: number): void;
  isEmpty(): boolean;
}

export function createBoundedQueue<T>(maxSize: number): BoundedQueue<T> {
  let entries: { item: T | undefined; size: number }[] = [];
  let head = 0;
  let total = 0;
  return {
    add(item, size) {
      if (total > 0 && total + size > maxSize) return false;
      entries.push({ item, size });
      total += size;
      return true;
    },
    peek(size) {
      const items: T[] = [];
      let room = size;
      for (let at = head, entry = entries[at]; entry; entry = entries[++at]) {
        room -= entry.size;
        if (room < 0 && items.length > 0) break;
        items.push(entry.item as T);
      }
      return items;
    },
    remove(count) {
      for (const entry of entries.slice(head, head + count)) {
        total -= entry.size;
        entry.item = undefined;
      }
      head += count;
      // Shifting a long array for each item would take quadratic time.
      if (head * 2 >= entries.length) [entries, head] = [entries.slice(head), 0];
    },
    isEmpty: () => head >= entries.length,
  };
}
