import { FilterBar, type FilterBarProps } from "@/components/filters/filter-bar";
import { service } from "./service";

/** The filter and scenario bar, with the values that the stored calls have. */
export async function Filters({ hide }: Pick<FilterBarProps, "hide">) {
  return <FilterBar facets={await (await service()).facets()} hide={hide} />;
}
