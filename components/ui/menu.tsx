"use client";

import clsx from "clsx";
import { type ReactNode, useEffect, useRef } from "react";
import { buttonClass } from "./button";
import { Icon } from "./icon";

/** A button that opens a panel below it. Escape or a click elsewhere closes it. */
export function Menu({ label, children }: { label: ReactNode; children: ReactNode }) {
  const details = useRef<HTMLDetailsElement>(null);

  useEffect(() => {
    const listening = new AbortController();
    const menu = details.current;
    if (!menu) return;
    const closeOutside = ({ target }: Event) => {
      if (!menu.contains(target as Node)) menu.open = false;
    };
    const closeOnEscape = ({ key }: KeyboardEvent) => {
      if (key !== "Escape") return;
      menu.open = false;
      menu.querySelector("summary")?.focus();
    };
    document.addEventListener("pointerdown", closeOutside, listening);
    document.addEventListener("focusin", closeOutside, listening);
    menu.addEventListener("keydown", closeOnEscape, listening);
    return () => listening.abort();
  }, []);

  return (
    <details ref={details} className="sm:relative">
      <summary className={clsx(buttonClass(), "list-none [&::-webkit-details-marker]:hidden")}>
        {label}
        <Icon name="chevron" />
      </summary>
      <div className="absolute z-30 max-sm:inset-x-4 sm:right-0 mt-1 min-w-52 rounded-lg border bg-card p-1 shadow-lg">
        {children}
      </div>
    </details>
  );
}
