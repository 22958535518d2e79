import clsx from "clsx";
import type { ReactNode } from "react";

export const SURFACE = "min-w-0 rounded-lg border bg-card shadow-xs";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** Lets a table reach the card's edges. */
  flush?: boolean;
  id?: string;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, id, className, children }: CardProps) {
  return (
    <section id={id} className={clsx(SURFACE, "scroll-mt-4", className)}>
      {title && (
        <div
          className={clsx(
            "flex flex-wrap justify-between gap-x-4 gap-y-2 px-4",
            actions && !description ? "items-center pt-3" : "items-start pt-4",
            flush && (description ? "pb-3" : "pb-2"),
          )}
        >
          <div className={clsx("min-w-0 flex-1", description ? "basis-56" : "basis-32")}>
            <h2 className="wrap-anywhere font-semibold text-[0.9375rem]">{title}</h2>
            {description && <p className="wrap-anywhere mt-0.5 max-w-3xl text-muted">{description}</p>}
          </div>
          {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      <div className={flush ? "overflow-clip rounded-b-lg" : "p-4"}>{children}</div>
    </section>
  );
}
