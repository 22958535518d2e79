import type { ReactNode } from "react";

/** A figure with a smaller remark under it. */
export function Stacked({
  note,
  title,
  children,
}: {
  note?: ReactNode;
  title?: string;
  children: ReactNode;
}) {
  return (
    <div title={title} className="leading-4">
      {children}
      {note && <div className="font-normal text-[0.6875rem] text-muted">{note}</div>}
    </div>
  );
}
