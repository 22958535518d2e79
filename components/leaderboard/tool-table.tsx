"use client";

import { useSearchParams } from "next/navigation";
import { useDeferredValue, useMemo, useState } from "react";
import { replaceUrlParams } from "@/components/filters/use-url-params";
import { FlagBadge } from "@/components/flag-badge";
import { toolPath } from "@/components/links";
import { BarCell } from "@/components/tables/bar-cell";
import type { Column } from "@/components/tables/column";
import { DataTable } from "@/components/tables/data-table";
import type { Sort } from "@/components/tables/sortable-head";
import { Card } from "@/components/ui/card";
import { Input } from "@/components/ui/fields";
import { Link } from "@/components/ui/link";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { formatCount, plural } from "@/lib/format";
import { MIN_CALLS_FOR_P95, restsOnBytes } from "@/lib/report/flags";
import { toolName } from "@/lib/report/verdicts";
import { COLUMNS, type Measure } from "./columns";
import { type ToolRow, toolKey } from "./rows";

const DEFAULT_SORT = "p95";
const RANKINGS = [
  { value: DEFAULT_SORT, label: "Size" },
  { value: "tokens", label: "Tokens" },
  { value: "cost", label: "Cost" },
];
const MEASURES = COLUMNS.filter((column): column is Measure => "format" in column);

export function ToolTable({ rows, exact }: { rows: ToolRow[]; exact: boolean }) {
  const params = useSearchParams();
  const asked = params.get("sort");
  const id =
    asked && (asked === "tool" || COLUMNS.some((column) => column.id === asked)) ? asked : DEFAULT_SORT;
  const sort = { id, desc: params.get("order") !== "asc" };
  const setSort = ({ id, desc }: Sort) =>
    replaceUrlParams({ sort: id === DEFAULT_SORT ? null : id, order: desc ? null : "asc" });

  // The URL follows the keys a moment later, which is too late for the caret.
  const [typed, setTyped] = useState<string>();
  const search = typed ?? params.get("q") ?? "";
  const sought = useDeferredValue(search);
  const found = useMemo(() => matching(rows, sought), [rows, sought]);
  const columns = useMemo(() => {
    const measured = rows.some((row) => row.measuredUsd !== null);
    return [nameColumn(rows, id), ...COLUMNS.filter((column) => measured || column.id !== "measured")];
  }, [rows, id]);

  return (
    <Card
      flush
      title={
        found.length < rows.length
          ? `${formatCount(found.length)} of ${plural(rows.length, "tool")}`
          : plural(rows.length, "tool")
      }
      actions={
        <>
          <span className="text-muted">Rank by</span>
          <Segmented
            label="Rank by"
            options={RANKINGS}
            value={id}
            onChange={(id) => setSort({ id, desc: true })}
          />
          <Input
            type="search"
            aria-label="Search tools"
            placeholder="Search tools"
            className="w-full sm:w-52"
            value={search}
            onBlur={() => setTyped(undefined)}
            onChange={({ target }) => {
              setTyped(target.value);
              replaceUrlParams({ q: target.value });
            }}
          />
        </>
      }
    >
      <DataTable
        label="Tools"
        columns={columns}
        rows={found}
        rowKey={toolKey}
        sort={sort}
        onSort={setSort}
        empty={
          <EmptyState title="No tool has that name">
            Search looks at the names of tools and servers.
          </EmptyState>
        }
      />
      <p className="border-t px-4 py-3 text-muted text-xs">
        {rows.some((row) => row.fewCalls) && `* The p95 rests on under ${MIN_CALLS_FOR_P95} calls. `}
        Size is bytes on the wire; tokens are what the model is offered. A flag's percentage is its share of
        the calls.{" "}
        {rows.some((row) => row.range) &&
          "An offloaded result is saved to a file; its cost ranges from the model reading none of it to reading all. "}
        Percentiles are {exact ? "exact" : "within 1%"}.
      </p>
    </Card>
  );
}

function matching(rows: ToolRow[], search: string): ToolRow[] {
  const words = search.toLowerCase().split(/\s+/);
  return rows.filter((row) => {
    const name = toolName(row).toLowerCase();
    return words.every((word) => name.includes(word));
  });
}

/** The bar behind each name shows the measure that ranks the table. A narrow screen gets its figure and a flag too. */
function nameColumn(rows: ToolRow[], sortId: string): Column<ToolRow> {
  const ranked = MEASURES.find(({ id }) => id === sortId) ?? MEASURES.find(({ id }) => id === DEFAULT_SORT);
  const top = rows.reduce((most, row) => Math.max(most, ranked?.value(row) ?? 0), 0);
  return {
    id: "tool",
    header: "Tool",
    value: (row) => row.tool,
    className: "w-1/6 max-w-0 min-w-[calc(100vw-3.5rem)] bg-inherit sm:sticky sm:left-0 sm:z-10 sm:min-w-44",
    cell: (row) => (
      <BarCell share={(ranked?.value(row) ?? 0) / top}>
        <Link href={toolPath(row)} title={toolName(row)} className="group min-w-0 flex-1 py-1 leading-4">
          <span className="block truncate font-medium group-hover:underline">{row.tool}</span>{" "}
          <span className="block truncate text-muted text-xs">{row.server}</span>
        </Link>
        <span className="flex flex-col items-end whitespace-nowrap font-medium leading-4 sm:hidden">
          {ranked?.format(ranked.value(row))}
          {row.flags[0] && <FlagBadge flag={row.flags[0]} onBytes={restsOnBytes(row)} />}
        </span>
      </BarCell>
    ),
  };
}
