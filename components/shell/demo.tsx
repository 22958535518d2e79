"use client";

import { useRequest } from "@/components/request";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";

/** Opens or leaves the demo. */
export function DemoButton({ open, primary }: { open: boolean; primary?: boolean }) {
  const { send, pending, data, error } = useRequest();
  async function switchData() {
    // A full load, so that nothing of the other data stays in the router's cache.
    if (await send("/api/v1/demo", { body: { demo: open } })) location.assign("/");
  }
  return (
    <>
      <Button
        variant={primary ? "primary" : "secondary"}
        pending={pending || data !== undefined}
        onClick={switchData}
      >
        {open ? "Load the demo" : "Leave the demo"}
      </Button>
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  );
}

export function DemoBanner() {
  return (
    <aside aria-label="Demo" className="border-b bg-accent-soft">
      <div className="page-width flex items-center justify-between gap-4 py-1.5">
        <p>
          <strong className="font-semibold">Demo data.</strong> These servers are made up
          <span className="max-sm:hidden">, and kept apart from your own figures</span>.
        </p>
        <DemoButton open={false} />
      </div>
    </aside>
  );
}
