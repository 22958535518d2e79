import { formatCount } from "@/lib/format";
import { describeSaving, findingTags, MARKS_LEGEND, serverColumns, toolColumns } from "../columns";
import type { Report } from "../report";
import { describeFilters } from "../scope";
import { paragraph, screen, type Terminal, textTable, verdictLines } from "../terminal";
import { toolName } from "../verdicts";

const FINDINGS_SHOWN = 10;

export function renderTable(report: Report, terminal: Terminal): string {
  const { tools, servers, findings } = report;
  const note = (text: string) => paragraph(text, terminal, { style: "dim" });
  return screen([
    report.verdicts.map((verdict) => verdictLines(verdict, terminal)).join("\n"),
    servers.length > 0 && textTable(serverColumns(report), servers, terminal),
    tools.length > 0 && `${textTable(toolColumns(report), tools, terminal)}\n${note(MARKS_LEGEND)}`,
    ...findings.slice(0, FINDINGS_SHOWN).map((finding) =>
      [
        paragraph(`${toolName(finding)}: ${finding.title} (${findingTags(finding)})`, terminal, {
          style: "bold",
        }),
        ...[finding.evidence.join(" "), finding.fix.summary, describeSaving(finding)].map((text) =>
          paragraph(text, terminal, { indent: 2 }),
        ),
      ].join("\n"),
    ),
    findings.length > FINDINGS_SHOWN &&
      paragraph(
        `${FINDINGS_SHOWN} of ${formatCount(findings.length)} findings are shown. --format html has them all, with code for each fix.`,
        terminal,
      ),
    note(`Covers ${describeFilters(report.filters)}. ${report.assumptions.notes.join(" ")}`),
  ]);
}
