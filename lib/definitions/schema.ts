import { z } from "zod";
import { nameField, timeField } from "@/lib/event/fields";

export const definitionsSchema = z.object({
  type: z.literal("definitions"),
  server: nameField,
  version: nameField.optional(),
  client: nameField.optional(),
  ts: timeField.optional(),
  tools: z.array(z.unknown()),
});
