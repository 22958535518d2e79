"use client";

import { useUrlParams } from "@/components/filters/use-url-params";
import { Segmented } from "@/components/ui/segmented";
import { ProgressBar } from "@/components/ui/states";
import { trialParams } from "./trial";

const VIEWS = [
  { value: "tool", label: "A tool" },
  { value: "result", label: "One result" },
  { value: "server", label: "A whole server" },
] as const;

export type View = (typeof VIEWS)[number]["value"];

export function ViewSwitch({ view }: { view: View }) {
  const { params, change, pending } = useUrlParams();
  // One view's fixes mean nothing in another. Going back in the browser brings them back.
  const show = (next: View) => next !== view && change({ view: next, ...trialParams({ fixes: [] }) });
  return (
    <>
      {pending && <ProgressBar />}
      <Segmented
        label="What to simulate"
        options={VIEWS}
        value={pending ? (params.get("view") ?? view) : view}
        onChange={show}
      />
    </>
  );
}
