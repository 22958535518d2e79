"use client";

import clsx from "clsx";
import { useRef, useState } from "react";
import { Icon } from "./icon";

/** Text to paste elsewhere. `label` says what it is, such as a file's name. */
export function Snippet({ code, label }: { code: string; label?: string }) {
  const text = useRef<HTMLElement>(null);
  const [done, setDone] = useState<"Copied" | "Selected">();

  async function copy() {
    try {
      await navigator.clipboard.writeText(code);
      setDone("Copied");
    } catch {
      // A page served over plain HTTP has no clipboard.
      if (text.current) getSelection()?.selectAllChildren(text.current);
      setDone("Selected");
    }
    setTimeout(() => setDone(undefined), 2000);
  }

  return (
    <div className="grid min-w-0 grid-cols-[minmax(0,1fr)_auto] items-start rounded-md border bg-sunken">
      {label && <p className="wrap-anywhere self-center px-3 py-1.5 text-muted text-xs">{label}</p>}
      <button
        type="button"
        onClick={copy}
        aria-live="polite"
        className={clsx(
          "col-start-2 row-start-1 inline-flex h-7 items-center gap-1 rounded px-2 font-medium text-muted text-xs hover:bg-card hover:text-ink",
          label ? "m-0.5" : "m-1.5",
        )}
      >
        <Icon name={done ? "check" : "copy"} />
        {done ?? "Copy"}
      </button>
      <pre
        className={clsx(
          "wrap-anywhere whitespace-pre-wrap px-3 py-2.5 text-sm",
          label && "col-span-2 border-t",
        )}
      >
        <code ref={text}>{code}</code>
      </pre>
    </div>
  );
}
