import { LRUCache } from "lru-cache";
import type { Store } from "./store";

/** One cache for each store. A key must hold all that its value depends on, so that it is right on any replica. */
export function storeCache<Value>(options: LRUCache.Options<string, { value: Value }, unknown>) {
  const caches = new WeakMap<Store, LRUCache<string, { value: Value }>>();
  return async (store: Store, key: unknown[], load: () => Promise<Value>): Promise<Value> => {
    const cache = caches.get(store) ?? new LRUCache(options);
    caches.set(store, cache);
    const text = JSON.stringify(key);
    const known = cache.get(text);
    if (known) return known.value;
    const value = await load();
    cache.set(text, { value });
    return value;
  };
}
