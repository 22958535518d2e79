import clsx from "clsx";
import type { ReactNode } from "react";
import { SURFACE } from "./card";
import { Icon } from "./icon";
import { TONES, type Tone } from "./tone";

/** The line of answers that opens a page: two to five `Verdict`s. */
export function Verdicts({ children }: { children: ReactNode }) {
  return (
    <div className={clsx(SURFACE, "overflow-clip")}>
      <dl className="-mt-px -ml-px flex flex-wrap">{children}</dl>
    </div>
  );
}

interface VerdictProps {
  label: string;
  value: ReactNode;
  tone?: Tone;
  /** What the figure means, in a line. */
  children?: ReactNode;
}

export function Verdict({ label, value, tone = "neutral", children }: VerdictProps) {
  const { text, icon } = TONES[tone];
  return (
    <div className="wrap-anywhere min-w-0 grow basis-1/2 border-t border-l p-4 lg:basis-0">
      <dt className="font-semibold text-[0.6875rem] text-muted uppercase tracking-wider">{label}</dt>
      <dd
        className={clsx(
          "mt-1 flex items-center gap-1.5 font-semibold text-xl tracking-tight sm:text-2xl",
          tone !== "neutral" && text,
        )}
      >
        {icon && <Icon name={icon} className="text-base" />}
        {value}
      </dd>
      {children && <dd className="mt-1 text-muted">{children}</dd>}
    </div>
  );
}
