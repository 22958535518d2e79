"use client";

import NextLink, { useLinkStatus } from "next/link";
import { useSearchParams } from "next/navigation";
import type { ComponentProps } from "react";
import { withFilters } from "@/components/links";
import { ProgressBar } from "./states";

/** A link to one of the dashboard's pages that keeps the current filters and scenario. */
export function Link({ href, children, ...rest }: ComponentProps<"a"> & { href: string }) {
  return (
    <NextLink {...rest} href={withFilters(href, useSearchParams())} prefetch={false}>
      {children}
      <Pending />
    </NextLink>
  );
}

function Pending() {
  return useLinkStatus().pending ? <ProgressBar /> : null;
}
