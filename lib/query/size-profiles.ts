import { digitsOf } from "@/lib/store/sketch";
import { RES_BYTES_ONLY, Tally } from "@/lib/store/tally";
import type { SizeProfile } from "./answers";
import { readRecords } from "./summaries";
import type { View } from "./view";

export async function profileSizes(view: View): Promise<SizeProfile[]> {
  const records = await readRecords(view, "version");
  const tally = new Tally();
  return view.byTool().tools.flatMap(({ server, tool, series }) => {
    const called = series.filter((id) => records.count(id) > 0);
    return [...new Set(called.map((id) => view.series[id]!.version))].map((version) => {
      tally.clear();
      for (const id of called)
        if (view.series[id]!.version === version) records.addTo(tally, id, RES_BYTES_ONLY);
      const calls = new Array<number>(tally.resBytes.count > 0 ? digitsOf(tally.resBytes.max) + 1 : 0).fill(
        0,
      );
      tally.resBytes.forEach((value, count) => {
        calls[digitsOf(value)]! += count;
      });
      return {
        server,
        tool,
        version: version || null,
        first_seen: new Date(tally.firstMs).toISOString(),
        calls,
      };
    });
  });
}
