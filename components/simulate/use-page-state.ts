import { useSearchParams } from "next/navigation";
import { startTransition, useMemo, useOptimistic } from "react";
import { replaceUrlParams } from "@/components/filters/use-url-params";
import type { ParamChanges } from "@/components/links";

/** URL parameters as the state of controls: a change shows at once, and the server does not draw the page again. */
export function usePageState() {
  const [search, showSearch] = useOptimistic(useSearchParams().toString());
  const params = useMemo(() => new URLSearchParams(search), [search]);

  function change(changes: ParamChanges) {
    startTransition(() => {
      replaceUrlParams(changes);
      showSearch(location.search.slice(1));
    });
  }

  return { params, change };
}
