import type { Finding } from "@/lib/findings/finding";
import { formatCount, formatTime } from "@/lib/format";
import { describeSaving, findingTags, MARKS_LEGEND, serverColumns, toolColumns } from "../columns";
import { mdCodeBlock, mdDocument, mdList, mdName, mdTable, mdText } from "../markdown";
import type { Report } from "../report";
import { describeFilters } from "../scope";
import { toolName } from "../verdicts";

/** GitHub refuses an issue or a comment that is longer. */
const MAX_CHARS = 65_536;

export function renderMarkdown(report: Report): string {
  let shown = 100;
  let text = render(report, shown);
  while (text.length > MAX_CHARS && shown > 1) {
    shown = Math.floor(shown * 0.8);
    text = render(report, shown);
  }
  return text;
}

function render(report: Report, shown: number): string {
  const { filters, tools, servers, findings } = report;
  const cut = (items: unknown[], noun: string) =>
    items.length > shown && `These are the first ${shown} of ${formatCount(items.length)} ${noun}.`;
  const verdicts = report.verdicts
    .map(({ headline, detail }) => `- **${mdText(headline)}.** ${mdText(detail)}`.trimEnd())
    .join("\n");
  const toolTable =
    tools.length > 0
      ? [mdTable(toolColumns(report), tools.slice(0, shown)), cut(tools, "tools"), mdText(MARKS_LEGEND)]
      : [];
  const body =
    filters.finding === null
      ? [
          `## Tool result sizes${filters.server === null ? "" : ` of ${mdName(filters.server)}`}`,
          verdicts,
          servers.length > 1 && mdTable(serverColumns(report), servers.slice(0, shown)),
          cut(servers, "servers"),
          ...toolTable,
          findings.length > 0 &&
            "## Findings\n\nThe savings of one tool's findings overlap, so they do not add up.",
          ...findings.slice(0, shown).flatMap((finding) => findingBlocks(finding, "###")),
          cut(findings, "findings"),
        ]
      : [...findings.flatMap((finding) => findingBlocks(finding, "##")), verdicts, ...toolTable];
  return mdDocument([
    ...body,
    "### Filters and assumptions",
    mdList([
      `Covers ${describeFilters(filters)}.`,
      ...report.assumptions.notes,
      `Made by Toolweight at ${formatTime(report.generated, filters.tz)} (${filters.tz}).`,
    ]),
  ]);
}

function findingBlocks(finding: Finding, heading: string) {
  const { summary, snippet } = finding.fix;
  return [
    `${heading} ${mdName(toolName(finding))}: ${mdText(finding.title)}`,
    mdText(`${describeSaving(finding)} (${findingTags(finding)})`),
    mdList([...finding.evidence, ...(finding.status_note ? [finding.status_note] : [])]),
    `**Fix:** ${mdText(summary)}`,
    snippet && mdCodeBlock(snippet.code, snippet.language),
  ];
}
