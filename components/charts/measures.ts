import { formatBytes, formatTokens } from "@/lib/format";
import { LIMIT_TOKENS, WARNING_TOKENS } from "@/lib/measure/delivery";

/** The two ways in which the charts show a size. */
export const SIZE_MEASURES = {
  tokens: {
    unit: "tokens",
    format: formatTokens,
    thresholds: [
      { value: WARNING_TOKENS, label: "10k", tone: "warn" },
      { value: LIMIT_TOKENS, label: "25k", tone: "bad" },
    ],
  },
  res_bytes: { unit: "bytes", format: formatBytes, thresholds: [] },
} as const;

export type SizeMeasure = keyof typeof SIZE_MEASURES;
