import clsx from "clsx";
import type { ReactNode } from "react";
import { Icon } from "./icon";
import { TONES, type Tone } from "./tone";

/** A caveat or a result in a sentence. A `bad` one is announced as an alert. */
export function Notice({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  const { text, fill, icon = "info" } = TONES[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("flex gap-2 rounded-md px-3 py-2", text, fill)}
    >
      <Icon name={icon} className="mt-[3px]" />
      <div className="wrap-anywhere min-w-0">{children}</div>
    </div>
  );
}
