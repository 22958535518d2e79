import clsx from "clsx";
import type { ReactNode } from "react";
import { Icon } from "./icon";
import { TONES, type Tone } from "./tone";

export function Badge({
  tone = "neutral",
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}) {
  const { text, fill, icon } = TONES[tone];
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex items-center gap-1 whitespace-nowrap rounded px-1.5 py-px font-medium text-xs",
        text,
        fill,
      )}
    >
      {icon && <Icon name={icon} />}
      {children}
    </span>
  );
}
