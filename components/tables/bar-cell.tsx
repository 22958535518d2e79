import type { ReactNode } from "react";

/** A label with a bar behind it; `share` runs from 0 to 1. */
export function BarCell({ share, children }: { share: number; children: ReactNode }) {
  return (
    <div className="relative isolate -ml-1.5 flex min-h-7 items-center gap-2 px-1.5">
      <div
        className="absolute inset-y-0 left-0 -z-10 rounded bg-accent-soft"
        style={{ width: `${Math.min(share || 0, 1) * 100}%` }}
      />
      {children}
    </div>
  );
}
