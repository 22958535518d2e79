import { plural } from "@/lib/format";
import { UNHELPFUL, type Unhelpful } from "@/lib/outline/outline";
import type { Results, Rule } from "../rule";
import { ts } from "../snippets";

const FAULTS: Record<Unhelpful, string> = {
  "stack-trace": "Errors that hold a stack trace",
  "bare-error": "Errors that say only that something failed",
  "bare-cut": "Results that say they are truncated, and not how to get the rest",
};

export const unhelpfulMessage: Rule<Results> = {
  name: "unhelpful-message",
  detect({ tool, unhelpful, parameters }) {
    if (unhelpful.length === 0) return null;
    const faults = UNHELPFUL.filter((fault) => unhelpful.includes(fault));
    const hasErrors = faults.some((fault) => fault !== "bare-cut");
    const parameter = parameters.find((name) => name !== "*") ?? "the arguments";
    const quote = (sentence: string) => JSON.stringify(sentence);
    return {
      title: hasErrors ? "Say in errors what to do next" : "Say in cut results how to get the rest",
      evidence: [
        ...faults.map(
          (fault) =>
            `${FAULTS[fault]}: ${plural(unhelpful.filter((found) => found === fault).length, "sampled call")}.`,
        ),
        ...(hasErrors
          ? [
              `${plural(tool.errors, "call")} of ${tool.calls} failed. A model that is not told what to change tries the same again.`,
            ]
          : []),
      ],
      summary:
        "Give the model the cause and its next step in a sentence. Stack traces belong in the server's log.",
      snippet: hasErrors
        ? ts(
            "console.error(error);",
            `const text = error.message + ${quote(`. Check ${parameter} and call ${tool.tool} again.`)};`,
            'return { isError: true, content: [{ type: "text", text }] };',
          )
        : ts(`text += ${quote(`\n[Cut here. To read on, call ${tool.tool} with offset=`)} + end + ".]";`),
      lossy: faults.includes("stack-trace"),
      fixes: faults.includes("stack-trace") ? [{ fix: "short-errors" }] : [],
      affected: hasErrors ? tool.errors / tool.calls : 0.25,
    };
  },
};
