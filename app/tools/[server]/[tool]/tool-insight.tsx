import type { Visit } from "@/app/page-handler";
import { FieldExplorer } from "@/components/fields/field-explorer";
import { SizesOnly } from "@/components/fields/sizes-only";
import { FindingList } from "@/components/findings/finding-list";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { STATUSES } from "@/lib/findings/finding";

/** What to do about the query's tool, and why it is as big as it is. */
export async function ToolInsight({ service, query }: Pick<Visit, "service" | "query">) {
  const [{ findings }, breakdown] = await Promise.all([
    service.findings(query, STATUSES),
    service.fieldBreakdown(query),
  ]);
  const toFix = findings.filter(({ status }) => status === "open" || status === "regressed");
  return (
    <>
      {toFix.length === 0 && breakdown && <Notice tone="good">This tool has no open findings.</Notice>}
      <FindingList
        ofOneTool
        title="Findings"
        description="Each saving is that of its fix alone, over the window and with caching. They overlap: combine them in the simulator."
        findings={[...toFix, ...findings.filter((finding) => !toFix.includes(finding))]}
      />
      {breakdown ? (
        <FieldExplorer breakdown={breakdown} />
      ) : (
        <Card title="What is in a result">
          <SizesOnly server={query.server ?? "its server"} />
        </Card>
      )}
    </>
  );
}
