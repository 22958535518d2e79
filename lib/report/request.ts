import * as z from "zod";
import { FORMAT_NAMES } from "./formats";

export const reportRequestSchema = z.object({
  format: z.enum(FORMAT_NAMES).default("json"),
  finding: z.string().optional(),
});
