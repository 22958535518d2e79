import { formatBytes, formatShare } from "@/lib/format";
import { CLIENTS } from "@/lib/measure/clients";
import { meanOfParts, type Results, type Rule } from "../rule";
import { returnText, ts } from "../snippets";

const LEAST_BYTES = 500;

export const doubleSend: Rule<Results> = {
  name: "double-send",
  detect({ subject, before }) {
    const bytes = meanOfParts(subject, ({ copy, wireBytes }) => (copy ? wireBytes : 0));
    if (bytes < LEAST_BYTES) return null;
    const labels = (both: boolean) =>
      CLIENTS.filter(({ reads }) => (reads === "both") === both)
        .map(({ label }) => label)
        .join(", ");
    return {
      title: "Send the result once",
      evidence: [
        `structuredContent repeats the text: ${formatBytes(bytes)} a call, ${formatShare(Math.min(1, bytes / before.resBytes))} of the bytes on the wire.`,
        `One copy saves those bytes on every client, but halves the tokens only on ${labels(true)}. The others give the model one copy already: ${labels(false)}.`,
      ],
      summary:
        "Keep the text, which every client reads, and drop structuredContent with the tool's outputSchema. If code relies on structuredContent, keep that and shorten the text to a summary, which is then all that text-only clients see.",
      snippet: ts(
        "// And remove outputSchema from the tool's definition.",
        returnText('typeof result === "string" ? result : JSON.stringify(result)'),
      ),
      lossy: false,
      fixes: [{ fix: "single-copy" }],
    };
  },
};
