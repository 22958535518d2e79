import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";

/** `children` are the `NumberField`s. */
export function Assumptions({ notes = [], children }: { notes?: string[]; children: ReactNode }) {
  return (
    <Card title="Assumptions" description="Type over a figure to use your own.">
      <div className="grid grid-cols-[repeat(auto-fill,minmax(min(17rem,100%),1fr))] gap-x-8 gap-y-1.5">
        {children}
      </div>
      {notes.length > 0 && <Notes notes={notes} />}
    </Card>
  );
}

export function Notes({ notes }: { notes: string[] }) {
  return (
    <ul className="wrap-anywhere mt-3 list-disc space-y-0.5 pl-4 text-muted first:mt-0">
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}
