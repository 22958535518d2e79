"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { type ParamChanges, withFilters, withParams } from "@/components/links";
import { TIME_ZONE_COOKIE, type Viewer } from "./viewer-type";

const ViewerContext = createContext<Viewer | null>(null);

/** Tells components who is looking, and tells the server the browser's time zone. */
export function ViewerProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }) {
  const router = useRouter();
  // A day that is picked before the server has caught up must already be the viewer's.
  const [timeZone, setTimeZone] = useState(viewer.timeZone);
  useEffect(() => {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    // Chromium gives this name, which it then refuses, on a system with no zone.
    if (timeZone === viewer.timeZone || timeZone === "Etc/Unknown") return;
    setTimeZone(timeZone);
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP.
    document.cookie = `${TIME_ZONE_COOKIE}=${encodeURIComponent(timeZone)}; path=/; max-age=31536000; samesite=lax`;
    router.refresh();
  }, [viewer.timeZone, router]);
  return <ViewerContext value={{ ...viewer, timeZone }}>{children}</ViewerContext>;
}

/** A `tz` in the URL comes before the browser's time zone. */
export function useViewer(): Viewer {
  const viewer = useContext(ViewerContext);
  const params = useSearchParams();
  if (!viewer) throw new Error("useViewer needs a ViewerProvider.");
  return { ...viewer, timeZone: params.get("tz") || viewer.timeZone };
}

/** Makes API addresses that ask for what the page shows: its filters, scenario and time zone. */
export function useApiUrl(): (path: string, extra?: ParamChanges) => string {
  const params = useSearchParams();
  const { timeZone } = useViewer();
  return (path, extra) => withParams(withFilters(path, params), { tz: timeZone, ...extra });
}
