"use client";

import { useCallback, useEffect } from "react";
import { useRequest } from "@/components/request";
import { Notice } from "@/components/ui/notice";
import { Loading } from "@/components/ui/states";
import type { ChannelView } from "@/lib/alerts/channel";
import type { Budget } from "@/lib/budgets/budget";
import { BudgetsCard } from "./budgets-card";
import { ChannelsCard } from "./channels-card";

/** The alert channels and the budgets that they watch, for the settings page. */
export function AlertsPanel() {
  const { send, data, error } = useRequest<{ channels: ChannelView[]; budgets: Budget[] }>();
  const reload = useCallback(() => void send("/api/v1/admin/alerts"), [send]);
  useEffect(reload, [reload]);
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (!data) return <Loading />;
  return (
    <>
      <ChannelsCard channels={data.channels} onChange={reload} />
      <BudgetsCard budgets={data.budgets} onChange={reload} />
    </>
  );
}
