"use client";

import { useRequest } from "@/components/request";
import { useApiUrl, useViewer } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";

type Sent = { deliveries: { channel: string; error: string | null; retrying: boolean }[] };

/** Posts a finding to the alert channels of its server's team. Only an admin may. */
export function SendToTeam({ findingId }: { findingId: string }) {
  const { isAdmin, inDemo } = useViewer();
  const apiUrl = useApiUrl();
  const { send, pending, data, error } = useRequest<Sent>();
  if (!isAdmin || inDemo) return null;
  const outcomes = (data?.deliveries ?? []).map(({ channel, error, retrying }) =>
    error === null
      ? `Sent to ${channel}.`
      : `Not sent to ${channel}. ${error}${retrying ? " It will be tried again." : ""}`,
  );
  const failed = error !== undefined || data?.deliveries.some((delivery) => delivery.error !== null);
  return (
    <span className="inline-flex max-w-full flex-wrap items-center gap-x-2">
      <Button
        pending={pending}
        onClick={() => send(apiUrl("/api/v1/admin/alerts/send"), { body: { finding: findingId } })}
      >
        Send to team
      </Button>
      <span role="status" className={failed ? "wrap-anywhere text-bad" : "wrap-anywhere text-good"}>
        {error ?? outcomes.join(" ")}
      </span>
    </span>
  );
}
