import { countCalls } from "@/lib/store/call-blocks";
import { cover } from "@/lib/store/days";
import type { Collector } from "@/lib/store/scan";
import { readSummaryIndex } from "@/lib/store/summary-blocks";
import type { Facets } from "./answers";
import { clientName, type View } from "./view";

export async function listFacets(view: View): Promise<Facets> {
  // A series can be left with no call, as when a merge gives the call a better name.
  const called = new Uint8Array(view.seriesCount);
  const add: Collector["add"] = ({ length, series }) => {
    for (let row = 0; row < length; row++) called[series[row]!] = 1;
  };
  const { summaries, raw } = cover(view.blocks, view, view);
  for (const block of summaries)
    for (const id of (await readSummaryIndex(view.tx, block)).series) called[id] = 1;
  await view.scan([{ columns: ["series"], add }], { blocks: raw });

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
