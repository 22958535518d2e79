import type { Context } from "@/lib/store/store";

export async function runAlerts(_context: Context): Promise<void> {}
