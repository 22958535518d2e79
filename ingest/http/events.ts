import { UserError } from "@/lib/errors";
import type { IngestRecord } from "@/lib/event/event";
import { parseRecord } from "@/lib/event/parse-record";
import { errorReply, jsonReply, type WriteRoute } from "./route";

export const eventsRoute: WriteRoute = {
  refuse: errorReply,
  async handle({ body }, sink, bounds) {
    let inputs: unknown[];
    try {
      inputs = [JSON.parse(new TextDecoder().decode(body))].flat();
    } catch {
      throw new UserError("The body is not JSON.");
    }
    const records: IngestRecord[] = [];
    const rejected: { index: number; reason: string }[] = [];
    inputs.forEach((input, index) => {
      const record = parseRecord(input, bounds);
      if (typeof record === "string") rejected.push({ index, reason: record });
      else records.push(record);
    });
    return jsonReply(200, { ...(await sink({ records })), rejected });
  },
};
