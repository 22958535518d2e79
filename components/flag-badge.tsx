import { Badge } from "@/components/ui/badge";
import { formatShare } from "@/lib/format";
import type { Flag } from "@/lib/report/flags";

export function FlagBadge({ flag, onBytes }: { flag: Flag; onBytes: boolean }) {
  return (
    <Badge tone={flag.kind === "over_10k" || flag.extent === "some" ? "warn" : "bad"} title={flag.detail}>
      {flag.label}
      <span className="font-normal">
        {" "}
        · {formatShare(flag.share)}
        {onBytes && " · by bytes"}
      </span>
    </Badge>
  );
}
