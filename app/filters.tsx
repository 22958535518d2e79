import { FilterBar, type FilterBarProps } from "@/components/filters/filter-bar";
import { service } from "./service";

/** The filter and scenario bar, with the values that the stored calls have. */
export async function Filters({ hide }: Pick<FilterBarProps, "hide">) {
  const data = await service();
  const [facets, measured] = await Promise.all([
    data.facets(),
    hide?.includes("scenario") ? null : data.measuredSends(),
  ]);
  return <FilterBar facets={facets} measuredSends={measured?.median} hide={hide} />;
}
