import { Suspense } from "react";
import { Filters } from "@/app/filters";
import { page, type Visit } from "@/app/page-handler";
import { Caveats } from "@/components/caveats";
import { toolRows } from "@/components/leaderboard/rows";
import { StatedVerdict } from "@/components/leaderboard/stated-verdict";
import { ToolTable } from "@/components/leaderboard/tool-table";
import { NoCalls } from "@/components/no-calls";
import { ExportMenu } from "@/components/report/export-menu";
import { Live } from "@/components/shell/live";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Verdict, Verdicts } from "@/components/ui/verdicts";
import { plural } from "@/lib/format";
import { costVerdict, fixVerdict, limitsVerdict } from "@/lib/report/verdicts";
import { FirstRun } from "./first-run";

export default page(async (visit) => {
  const { service, query, viewer } = visit;
  const revision = await service.revision();
  const [facets, board, sparklines] = await Promise.all([
    service.facets(),
    service.leaderboard(query),
    service.sparklines(query),
  ]);
  if (facets.calls === 0) return <FirstRun {...visit} revision={revision} />;
  return (
    <>
      <PageHeader
        title="Tools"
        actions={
          <>
            <Live revision={revision} />
            <ExportMenu />
          </>
        }
      />
      <Filters />
      {board.tools.length === 0 ? (
        <NoCalls stored />
      ) : (
        <>
          <Verdicts>
            <StatedVerdict verdict={costVerdict(board, query.sends)} />
            <StatedVerdict verdict={limitsVerdict(board)} />
            <Suspense fallback={<Verdict sentence label="Best fix" value="Looking for fixes…" />}>
              <BestFix {...visit} />
            </Suspense>
          </Verdicts>
          <Caveats {...board} model={query.model} canSetPrices={viewer.isAdmin} />
          {board.rounded && (
            <Notice>
              This window reaches past the retention period, where it is widened to whole UTC days.
            </Notice>
          )}
          <ToolTable rows={toolRows(board, sparklines)} exact={board.exact} />
        </>
      )}
    </>
  );
});

async function BestFix({ service, query }: Visit) {
  const { findings } = await service.findings(query);
  return (
    <StatedVerdict verdict={fixVerdict(findings)}>
      {findings.length > 0 && (
        <Link href="/findings" className="link whitespace-nowrap">
          See {plural(findings.length, "finding")}
        </Link>
      )}
    </StatedVerdict>
  );
}
