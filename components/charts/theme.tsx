import type { ReactNode } from "react";

/** Props to spread on recharts' parts. The colours are CSS variables, so they follow the light or dark theme. */

export const SERIES = [1, 2, 3, 4, 5, 6].map((n) => `var(--color-series-${n})`);

export const CHART = {
  responsive: true,
  width: "100%",
  height: 240,
  margin: { top: 20, right: 12, bottom: 0, left: 0 },
} as const;

export const GRID = { vertical: false, stroke: "var(--color-line)" } as const;

export const AXIS = {
  tickLine: false,
  axisLine: false,
  tickMargin: 6,
  tick: { fill: "var(--color-muted)", fontSize: 11 },
} as const;

export const TOOLTIP = {
  isAnimationActive: false,
  cursor: { fill: "var(--color-sunken)", stroke: "var(--color-edge)" },
  contentStyle: {
    background: "var(--color-card)",
    border: "1px solid var(--color-edge)",
    borderRadius: 6,
    padding: "6px 10px",
    fontSize: 12,
  },
  labelStyle: { color: "var(--color-muted)" },
  itemStyle: { color: "var(--color-ink)", padding: 0 },
  separator: ": ",
} as const;

/** A labelled `ReferenceLine`. */
export function marker(
  value: string,
  tone: "warn" | "bad" | "muted",
  position: "top" | "right" | "insideTopLeft" | "insideBottomLeft" | "insideBottomRight",
) {
  const colour = `var(--color-${tone})`;
  return { stroke: colour, strokeDasharray: "4 3", label: { value, position, fill: colour, fontSize: 11 } };
}

export function Legend({
  items,
}: {
  items: { label: ReactNode; colour: string | undefined; dashed?: boolean }[];
}) {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
      {items.map(({ label, colour, dashed }) => (
        <li key={colour} className="flex items-center gap-1.5">
          <span
            className="w-4 border-t-2"
            style={{ borderColor: colour, borderStyle: dashed ? "dashed" : "solid" }}
          />
          {label}
        </li>
      ))}
    </ul>
  );
}
