import type { Context } from "@/lib/store/store";
import { validate } from "@/lib/validate";
import { readSettings, type Settings, settingsDocuments, settingsSchema } from "./settings";

export function settings({ store }: Context): Promise<Settings> {
  return store.read(readSettings);
}

/** Replaces the settings that `changes` names. */
export function changeSettings({ store }: Context, changes: unknown): Promise<Settings> {
  const valid = validate(settingsSchema.partial().strict(), changes);
  return store.write(async (tx) => {
    const next = { ...(await readSettings(tx)), ...valid };
    await settingsDocuments.put(tx, "settings", next);
    return next;
  });
}
