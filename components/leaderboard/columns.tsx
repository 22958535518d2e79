import { BASIS_WORDS, basesOf, describeBasis } from "@/components/basis";
import { Sparkline } from "@/components/charts/sparkline";
import { FlagBadge } from "@/components/flag-badge";
import type { Column } from "@/components/tables/column";
import { Stacked } from "@/components/tables/stacked";
import type { Cost } from "@/lib/cost/replay";
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatShare,
  formatTokens,
  formatUsd,
  UNKNOWN,
} from "@/lib/format";
import { type Flag, MIN_CALLS_FOR_P95, restsOnBytes } from "@/lib/report/flags";
import type { ToolRow } from "./rows";

/** A column of one number, which the table can be ranked by. */
export interface Measure extends Column<ToolRow> {
  value(row: ToolRow): number | null | undefined;
  format(value: number | null | undefined): string;
}

function measure(column: Omit<Measure, "cell"> & Partial<Measure>): Measure {
  return { numeric: true, cell: (row) => column.format(column.value(row)), ...column };
}

function bytes(id: "p50" | "p95" | "p99" | "max"): Measure {
  return measure({
    id,
    header: id,
    group: "Result size",
    value: (row) => row.bytes?.[id],
    format: formatBytes,
    className: "text-muted",
  });
}

function cost(id: string, header: string, kind: keyof Cost): Measure {
  return measure({
    id,
    header,
    group: "Cost",
    value: (row) => row.cost[kind],
    format: formatUsd,
    cell: ({ cost, range }) =>
      range && cost[kind] !== null ? (
        <Stacked
          note={`${formatUsd(range.low[kind])}–${formatUsd(range.high[kind])}`}
          title="From the offload notices alone to every result at full size"
        >
          {formatUsd(cost[kind])}
        </Stacked>
      ) : (
        formatUsd(cost[kind])
      ),
  });
}

const isThreshold = ({ kind }: Flag) => kind === "over_10k" || kind === "over_25k";
const outcomes = (row: ToolRow) => row.flags.filter((flag) => !isThreshold(flag));
const shareOf = (row: ToolRow, kind: Flag["kind"]) =>
  row.flags.find((flag) => flag.kind === kind)?.share ?? 0;

function P95Size({ bytes, fewCalls, uncertain }: ToolRow) {
  return (
    <span className="relative font-semibold">
      {bytes && uncertain > 0 && (
        <span title={`The size of ${formatCount(uncertain)} of its calls is a lower bound`}>≥ </span>
      )}
      {formatBytes(bytes?.p95)}
      {bytes && fewCalls && <FewCalls />}
    </span>
  );
}

function FewCalls() {
  const title = `Rests on under ${MIN_CALLS_FOR_P95} calls`;
  return (
    <span role="img" aria-label={title} title={title} className="absolute font-normal text-muted">
      *
    </span>
  );
}

function Tokens(row: ToolRow) {
  const [basis, other] = basesOf(row.basis);
  return (
    <Stacked
      note={basis && `${BASIS_WORDS[basis].label}${other ? " +" : ""}`}
      title={describeBasis(row.basis)}
    >
      <span className="relative">
        {restsOnBytes(row) && "≈ "}
        {formatTokens(row.tokens)}
        {!row.bytes && row.fewCalls && <FewCalls />}
      </span>
    </Stacked>
  );
}

function Outcome(row: ToolRow) {
  if (outcomes(row).length === 0)
    return <span className="text-muted">{row.tokens === null ? UNKNOWN : "inline"}</span>;
  return outcomes(row).map((flag) => (
    <div key={flag.kind} title={flag.detail} className="whitespace-nowrap leading-4">
      {formatShare(flag.share)} {flag.label}
    </div>
  ));
}

/** Every column but the tool's name. */
export const COLUMNS: (Column<ToolRow> | Measure)[] = [
  {
    id: "flags",
    header: "Flags",
    title: "The share of calls over 10,000 and 25,000 tokens",
    // Any call over 25k outranks every share over 10k.
    value: (row) =>
      -(Math.ceil(shareOf(row, "over_25k")) + shareOf(row, "over_25k") * 1000 + shareOf(row, "over_10k")),
    cell: (row) => (
      <div className="flex flex-col items-start gap-px">
        {row.flags.filter(isThreshold).map((flag) => (
          <FlagBadge key={flag.kind} flag={flag} onBytes={restsOnBytes(row)} />
        ))}
      </div>
    ),
  },
  measure({
    id: "calls",
    header: "Calls",
    value: (row) => row.calls,
    format: formatCount,
    cell: ({ calls, unsized }) => (
      <Stacked note={unsized > 0 && `${formatCount(unsized)} unsized`}>{formatCount(calls)}</Stacked>
    ),
  }),
  measure({
    id: "errors",
    header: "Errors",
    value: (row) => row.errors,
    format: formatCount,
    className: "text-muted",
  }),
  bytes("p50"),
  { ...bytes("p95"), className: undefined, cell: P95Size },
  bytes("p99"),
  bytes("max"),
  {
    id: "trend",
    header: "Trend",
    group: "Result size",
    title: "Mean size over the window",
    cell: (row) => <Sparkline points={row.trend} />,
  },
  measure({
    id: "tokens",
    header: "p95",
    group: "Tokens",
    title: "What the result offers the model, before any limit",
    value: (row) => row.tokens,
    format: formatTokens,
    cell: Tokens,
  }),
  {
    id: "outcome",
    header: "Outcome",
    title: "What the client does with the results",
    numeric: true,
    value: (row) => (row.tokens === null ? null : shareOf(row, "offloaded") + shareOf(row, "truncated")),
    cell: Outcome,
  },
  cost("uncached", "Uncached", "uncached_usd"),
  { ...cost("cost", "Cached", "cached_usd"), className: "font-medium" },
  measure({
    id: "share",
    header: "Share",
    group: "Cost",
    title: "Of the total cost with caching",
    value: (row) => row.share,
    format: formatShare,
  }),
  measure({
    id: "request",
    header: "Request",
    group: "p95",
    title: "The size of the arguments",
    value: (row) => row.requestBytes,
    format: formatBytes,
    className: "text-muted",
  }),
  measure({
    id: "latency",
    header: "Latency",
    group: "p95",
    value: (row) => row.durationMs,
    format: formatDuration,
    className: "text-muted",
  }),
];
