"use client";

import clsx from "clsx";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState, useTransition } from "react";
import { requestJson } from "@/components/request";

const POLL_MS = 2000;
/** Under a steady stream of events, a slow page rests this many times as long as it took to redraw. */
const REST_FACTOR = 4;

/** Redraws the page when the stored data has moved on from `revision`, which was read before the page's figures. */
export function Live({ revision }: { revision: string }) {
  const router = useRouter();
  const [refreshing, startRefresh] = useTransition();
  const [online, setOnline] = useState(true);

  const refreshStart = useRef<number>(null);

  useEffect(() => {
    if (refreshing) return;
    const leaving = new AbortController();
    const tookMs = performance.now() - (refreshStart.current ?? performance.now());
    refreshStart.current = null;
    let timer = setTimeout(poll, Math.max(POLL_MS, tookMs * REST_FACTOR));
    async function poll() {
      if (!document.hidden) {
        const latest = await requestJson<{ revision: string }>("/api/v1/revision", {
          signal: leaving.signal,
        }).catch(() => null);
        if (leaving.signal.aborted) return;
        setOnline(latest !== null);
        if (latest && latest.revision !== revision) {
          refreshStart.current = performance.now();
          startRefresh(() => router.refresh());
        }
      }
      timer = setTimeout(poll, POLL_MS);
    }
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [revision, refreshing, router]);

  return (
    <span role="status" className="inline-flex items-center gap-1.5 px-1 text-muted">
      <span className={clsx("size-2 rounded-full", online ? "bg-good" : "bg-warn")} />
      {online ? "Live" : "Not updating"}
    </span>
  );
}
