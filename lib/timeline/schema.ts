import { z } from "zod";
import { nameField } from "@/lib/event/fields";

export const timelineSchema = z.object({ type: z.literal("timeline"), task: nameField });
