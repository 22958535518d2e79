import type { WriteRoute } from "./route";

export const TELEMETRY_ROUTES: Record<string, WriteRoute> = {};
