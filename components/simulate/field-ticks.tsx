import clsx from "clsx";
import { useMemo, useState } from "react";
import { Marks } from "@/components/fields/marks";
import { leavesOf } from "@/components/fields/tiles";
import { nameOf } from "@/components/fields/treemap";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Icon } from "@/components/ui/icon";
import { formatShare, formatTokens } from "@/lib/format";
import type { Field, FieldBreakdown } from "@/lib/simulate/answers";
import type { FixControls } from "./fix-picker";
import { tickable, untickedBy, withUnticked } from "./ticks";

const FIRST_ROWS = 100;

interface Ticks {
  unticked: Set<string>;
  tick(leaves: Field[], on: boolean): void;
}

export function FieldTicks({ breakdown, fixes, onChange }: FixControls & { breakdown: FieldBreakdown }) {
  const leaves = useMemo(() => tickable(breakdown.root).flatMap(leavesOf), [breakdown]);
  const unticked = useMemo(() => untickedBy(fixes, breakdown), [fixes, breakdown]);
  const marked = leaves.filter(({ marks }) => marks.length > 0);

  function tick(fields: Field[], on: boolean) {
    const next = new Set(unticked);
    for (const { path } of fields) next[on ? "delete" : "add"](path);
    onChange(withUnticked(fixes, breakdown, next));
  }

  if (leaves.length === 0)
    return (
      <Card
        title="Fields"
        description="This result is not JSON, so it has no fields to tick off. It is made of:"
      >
        <ul>
          {breakdown.rows.map(({ path, share, marks }) => (
            <li key={path} className="flex items-center gap-2 py-0.5">
              {path} <Marks marks={marks} />{" "}
              <span className="ml-auto tabular-nums">{formatShare(share)}</span>
            </li>
          ))}
        </ul>
      </Card>
    );
  return (
    <Card flush title="Fields" description="Untick what the model does not need.">
      <div className="flex flex-wrap gap-1.5 px-4 pb-3">
        <Button onClick={() => tick(leaves, true)}>Keep all</Button>
        <Button onClick={() => tick(leaves, false)}>Keep none</Button>
        {marked.length > 0 && (
          <Button
            title="Untick URLs, opaque ids, base64 and what is empty, constant or an echo"
            onClick={() => tick(marked, false)}
          >
            Untick marked
          </Button>
        )}
      </div>
      <div className="relative max-h-[34rem] overflow-y-auto border-t p-2">
        <Level parent={breakdown.root} unticked={unticked} tick={tick} />
      </div>
    </Card>
  );
}

function Level({ parent, ...ticks }: Ticks & { parent: Field }) {
  const [most, setMost] = useState(FIRST_ROWS);
  const fields = tickable(parent);
  return (
    <ul>
      {fields.slice(0, most).map((field) => (
        <Row key={field.path} field={field} {...ticks} />
      ))}
      {fields.length > most && (
        <li>
          <Button variant="quiet" onClick={() => setMost(5 * most)}>
            Show more
          </Button>
        </li>
      )}
    </ul>
  );
}

function Row({ field, ...ticks }: Ticks & { field: Field }) {
  const { path, share, tokens, marks, children } = field;
  const [open, setOpen] = useState(share >= 0.5);
  const leaves = leavesOf(field);
  const gone = leaves.filter((leaf) => ticks.unticked.has(leaf.path)).length;
  const on = gone < leaves.length;
  return (
    <li>
      <div className="flex items-center rounded hover:bg-page">
        {children.length > 0 ? (
          <button
            type="button"
            aria-label={`Fields of ${path}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
            className="size-6 shrink-0 text-muted hover:text-ink"
          >
            <Icon name="chevron" className={clsx(!open && "-rotate-90")} />
          </button>
        ) : (
          <span className="w-6 shrink-0" />
        )}
        <label className="flex min-h-7 min-w-0 flex-1 items-center gap-2 pr-2">
          <input
            type="checkbox"
            aria-label={path}
            checked={on}
            ref={(box) => {
              if (box) box.indeterminate = on && gone > 0;
            }}
            onChange={() => ticks.tick(leaves, gone > 0)}
            className="size-3.5 shrink-0"
          />
          <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-1.5">
            <code className={clsx("wrap-anywhere", !on && "text-muted line-through")}>{nameOf(field)}</code>
            <Marks marks={marks} />
          </span>
          <span className="text-muted tabular-nums" title="Tokens in a call, before any fix">
            {formatTokens(tokens)}
          </span>
          <span className="w-10 shrink-0 text-right tabular-nums">{formatShare(share)}</span>
        </label>
      </div>
      {open && children.length > 0 && (
        <div className="ml-3 border-l">
          <Level parent={field} {...ticks} />
        </div>
      )}
    </li>
  );
}
