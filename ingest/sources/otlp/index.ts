import { documentReader } from "../reading";
import type { LineSource } from "../source";
import { readLogs } from "./log-calls";
import { logsOf, spansOf } from "./request";
import { OTLP_SOURCE, readSpans } from "./span-calls";

/** Export requests in JSON, one a line, as the collector's file exporter writes them. Metrics hold no calls. */
export const otlpSources: LineSource[] = [
  {
    name: OTLP_SOURCE,
    recognises: (rows) => rows.some((row) => row.resourceSpans ?? row.resourceLogs ?? row.resourceMetrics),
    open: (context) =>
      documentReader(context, (request) => [...readSpans(spansOf(request)), ...readLogs(logsOf(request))]),
  },
];
