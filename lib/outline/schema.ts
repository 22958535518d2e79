import { z } from "zod";

export const outlineSchema = z.object({ rank: z.number() });
