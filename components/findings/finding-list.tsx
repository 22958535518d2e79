import { withParams } from "@/components/links";
import { buttonClass } from "@/components/ui/button";
import { SURFACE } from "@/components/ui/card";
import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import type { Finding } from "@/lib/findings/finding";
import { plural } from "@/lib/format";
import { FindingActions } from "./finding-actions";
import { FindingBadges } from "./finding-badges";
import { FindingBody } from "./finding-body";
import { findingPath, subjectPath } from "./paths";
import { moneySaved, sizeSaved } from "./saving";

interface FindingListProps {
  title: string;
  description?: string;
  findings: Finding[];
  /** All are of the tool that the page is about, which need not be named again. */
  ofOneTool?: boolean;
}

/** A line for each finding, which unfolds into its evidence and fix. Not a `Card`, which would clip the menus. */
export function FindingList({ title, description, findings, ofOneTool }: FindingListProps) {
  if (findings.length === 0) return null;
  return (
    <section className={SURFACE}>
      <div className="px-4 pt-4 pb-3">
        <h2 className="font-semibold text-[0.9375rem]">{title}</h2>
        {description && <p className="mt-0.5 max-w-3xl text-muted">{description}</p>}
      </div>
      {findings.map((finding) => (
        <details key={finding.id} className="group/finding border-t">
          <Summary finding={finding} ofOneTool={ofOneTool} />
          <div className="space-y-4 px-4 pt-2 pb-4 sm:pl-10">
            <FindingBody finding={finding} />
            <FindingActions finding={finding}>
              {!ofOneTool && (
                <Link href={subjectPath(finding)} className={buttonClass()}>
                  {finding.basis === "definitions" ? "See the definitions" : "See the tool"}
                </Link>
              )}
              {(finding.status === "fixed" || finding.status === "regressed") && (
                <Link href={withParams("/compare", { server: finding.server })} className={buttonClass()}>
                  Compare before and after
                </Link>
              )}
              <Link href={findingPath(finding)} className={buttonClass("quiet")}>
                Permalink
              </Link>
            </FindingActions>
          </div>
        </details>
      ))}
    </section>
  );
}

function Summary({ finding, ofOneTool }: { finding: Finding; ofOneTool?: boolean }) {
  const { title, server, tool, team, saving, calls } = finding;
  return (
    <summary className="-outline-offset-2 flex list-none gap-2.5 rounded-lg px-4 py-2.5 hover:bg-page md:items-center [&::-webkit-details-marker]:hidden">
      <Icon name="chevron" className="-rotate-90 text-muted group-open/finding:rotate-0 max-md:mt-[3px]" />
      <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4 gap-y-1 tabular-nums">
        <span className="wrap-anywhere min-w-0 grow basis-full md:basis-0">
          <span className="flex flex-wrap items-center gap-x-1.5 gap-y-0.5">
            <span className="mr-1 font-semibold">{title}</span>
            <FindingBadges finding={finding} />
          </span>
          {!ofOneTool && (
            <span className="block text-muted">
              <span className="text-ink">{tool ?? server}</span>
              {tool !== null && ` · ${server}`}
              {calls > 0 && ` · ${plural(calls, "call")}`}
              {team && ` · team ${team}`}
            </span>
          )}
        </span>
        {saving ? (
          <>
            <span className="text-muted">{sizeSaved(saving)}</span>
            <span
              aria-hidden="true"
              className="flex h-1.5 w-32 overflow-clip rounded-full bg-line max-lg:hidden"
            >
              <span className="bg-series-2" style={{ width: `${100 * Math.max(0, saving.share)}%` }} />
            </span>
            <span className="font-semibold max-md:ml-auto md:w-32 md:text-right">
              {moneySaved(saving.cost.cached_usd)}
            </span>
          </>
        ) : (
          <span className="text-muted">No saving predicted</span>
        )}
      </span>
    </summary>
  );
}
