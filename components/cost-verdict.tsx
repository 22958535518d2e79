import type { ReactNode } from "react";
import { Verdict } from "@/components/ui/verdicts";
import type { Cost } from "@/lib/cost/replay";
import { formatUsd } from "@/lib/format";

export function CostVerdict({ label, cost, children }: { label: string; cost: Cost; children?: ReactNode }) {
  return (
    <Verdict label={label} value={formatUsd(cost.cached_usd)}>
      {cost.cached_usd === null
        ? "No call has both a size and a price."
        : `With caching; ${formatUsd(cost.uncached_usd)} without.`}{" "}
      {children}
    </Verdict>
  );
}
