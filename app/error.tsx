"use client";

import { Button } from "@/components/ui/button";
import { ErrorState } from "@/components/ui/states";

export default function ErrorPage() {
  return (
    <ErrorState
      title="This page failed to load"
      actions={<Button onClick={() => location.reload()}>Try again</Button>}
    >
      The server's log has the cause.
    </ErrorState>
  );
}
