const MAX_ENTRIES = 100_000;
const MAX_AGE_MS = 24 * 3_600_000;

/** Things that wait for a later message, oldest first. That message may never come, so they expire. */
export type Waiting<Key, Entry extends { atMs: number }> = Map<Key, Entry>;

export function wait<Key, Entry extends { atMs: number }>(
  waiting: Waiting<Key, Entry>,
  key: Key,
  entry: Entry,
): void {
  waiting.delete(key);
  for (const [oldKey, old] of waiting) {
    if (waiting.size < MAX_ENTRIES && entry.atMs - old.atMs < MAX_AGE_MS) break;
    waiting.delete(oldKey);
  }
  waiting.set(key, entry);
}

export function take<Key, Entry>(waiting: Map<Key, Entry>, key: Key): Entry | undefined {
  const entry = waiting.get(key);
  waiting.delete(key);
  return entry;
}
