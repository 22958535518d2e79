"use client";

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
    <div className="min-w-0 rounded-md border bg-sunken">
      {label && <p className="wrap-anywhere border-b px-3 py-1.5 text-muted text-xs">{label}</p>}
      <div className="flex items-start">
        <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap px-3 py-2.5 text-sm">
          <code ref={text}>{code}</code>
        </pre>
        <button
          type="button"
          onClick={copy}
          aria-live="polite"
          className="m-1.5 inline-flex h-7 items-center gap-1 rounded px-2 font-medium text-muted text-xs hover:bg-card hover:text-ink"
        >
          <Icon name={done ? "check" : "copy"} />
          {done ?? "Copy"}
        </button>
      </div>
    </div>
  );
}
