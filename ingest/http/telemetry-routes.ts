import { hookRoute } from "./claude-code-hook";
import { metricsRoute, otlpRoute } from "./otlp";
import type { WriteRoute } from "./route";

export const TELEMETRY_ROUTES: Record<string, WriteRoute> = {
  "/v1/traces": otlpRoute("traces"),
  "/v1/logs": otlpRoute("logs"),
  "/v1/metrics": metricsRoute,
  "/api/v1/hooks/claude-code": hookRoute,
};
