import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";

interface SectionProps {
  id: string;
  title: string;
  description: ReactNode;
  children: ReactNode;
}

/** One setting: what it does on the left, its controls on the right. */
export function Section({ id, title, description, children }: SectionProps) {
  return (
    <Card id={id}>
      <div className="grid gap-x-10 gap-y-4 lg:grid-cols-[18rem_1fr]">
        <div>
          <h2 className="font-semibold text-[0.9375rem]">{title}</h2>
          <p className="mt-0.5 text-muted">{description}</p>
        </div>
        <div className="min-w-0">{children}</div>
      </div>
    </Card>
  );
}
