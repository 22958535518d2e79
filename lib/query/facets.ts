import { countCalls } from "@/lib/store/call-blocks";
import { cover } from "@/lib/store/days";
import { calledSeries } from "@/lib/store/summarise";
import type { Facets } from "./answers";
import { clientName, type View } from "./view";

export async function listFacets(view: View): Promise<Facets> {
  const { summaries, raw } = cover(view.blocks, view, view);
  // A series can be left with no call, as when a merge gives the call a better name.
  const called = await calledSeries(view.tx, [...summaries, ...raw], view.seriesCount);

  const series = view.selected.filter((id) => called[id]).map((id) => view.series[id]!);
  const sorted = (names: string[]) => [...new Set(names)].filter((name) => name !== "").sort();
  return {
    servers: sorted(series.map(({ server }) => server)),
    clients: sorted([...new Set(series.map(({ client }) => client))].map(clientName)),
    versions: sorted(series.map(({ version }) => version)),
    models: sorted(series.map(({ model }) => model)),
    teams: sorted(Object.values(view.settings.teams)),
    calls: countCalls([...summaries, ...raw]),
  };
}
