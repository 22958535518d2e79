import { digitsOf } from "@/lib/store/sketch";
import { SUM } from "@/lib/store/tally";
import type { SizeProfile } from "./answers";
import { readTotals } from "./summaries";
import type { View } from "./view";

export async function profileSizes(view: View): Promise<SizeProfile[]> {
  const { grouping, tallyOf } = await readTotals(view, "version");
  const profiles: SizeProfile[] = [];
  for (const [position, id] of grouping.firsts.entries()) {
    const { sums, resBytes, firstMs } = tallyOf(position);
    if (sums[SUM.calls] === 0) continue;
    const calls = new Array<number>(resBytes.count > 0 ? digitsOf(resBytes.max) + 1 : 0).fill(0);
    resBytes.forEach((value, count) => {
      calls[digitsOf(value)]! += count;
    });
    const { server, tool, version } = view.series[id]!;
    profiles.push({
      server,
      tool,
      version: version || null,
      first_seen: new Date(firstMs).toISOString(),
      calls,
    });
  }
  return profiles;
}
