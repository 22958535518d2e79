import type { z } from "zod";
import { UserError } from "./errors";

/** The first problem as one line, led by the field that has it. */
export function describeProblem(error: z.ZodError): string {
  const [issue] = error.issues;
  if (!issue) return "invalid input";
  return issue.path.length > 0 ? `${issue.path.join(".")}: ${issue.message}` : issue.message;
}

export function validate<T>(schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new UserError(describeProblem(parsed.error));
  return parsed.data;
}
