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
    <section id={id} className={clsx(SURFACE, className)}>
      {title && (
        <div
          className={clsx(
            "flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-4 pt-4",
            flush && "pb-3",
          )}
        >
          <div className="min-w-0 flex-1 basis-56">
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
