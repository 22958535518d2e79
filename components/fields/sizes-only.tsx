import { withParams } from "@/components/links";
import { Link } from "@/components/ui/link";

/** How to get a field breakdown for a tool whose source reports sizes alone. */
export function SizesOnly({ server }: { server: string }) {
  return (
    <div className="space-y-3">
      <p className="wrap-anywhere text-muted">
        Only sizes are known of this tool: no source has shown what its results hold. To see its fields and
        try fixes on them, measure {server} with the SDK hook, <code>wrap</code> or <code>proxy</code>. They
        keep structure and sizes, and no values.
      </p>
      <p className="flex flex-wrap gap-x-4 gap-y-1">
        <Link href="/connect" className="link">
          Connect a source
        </Link>
        <Link href={withParams("/simulate", { view: "result" })} className="link">
          Or paste one result
        </Link>
      </p>
    </div>
  );
}
