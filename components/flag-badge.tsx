import { Badge } from "@/components/ui/badge";
import { formatShare } from "@/lib/format";
import type { Flag } from "@/lib/report/flags";

export function flagTone({ kind, extent }: Flag): "warn" | "bad" {
  return kind === "over_10k" || extent === "some" ? "warn" : "bad";
}

export function FlagBadge({ flag, onBytes }: { flag: Flag; onBytes?: boolean }) {
  return (
    <Badge tone={flagTone(flag)} title={flag.detail}>
      {flag.label}
      <span className="font-normal">
        {" "}
        · {formatShare(flag.share)}
        {onBytes && " · by bytes"}
      </span>
    </Badge>
  );
}
