import { formatShare, formatTokens } from "@/lib/format";
import { allPaths } from "@/lib/simulate/survey";
import { fieldsAtFault, nameFields, type Results, type Rule, shareOf } from "../rule";
import { expression, ts } from "../snippets";

const LEAST_TOKENS = 100;

export const base64AsText: Rule<Results> = {
  name: "base64-as-text",
  detect({ subject, before }) {
    const fields = allPaths(subject.survey.root).filter(({ marks }) => marks.includes("base64"));
    const share = shareOf(subject, fields);
    if (share * before.tokens < LEAST_TOKENS) return null;
    const field = fields.find(({ kind }) => kind !== "text");
    const repeatsImage = subject.calls.some((call) => call.measure(call.start).imageTokens > 0);
    return {
      title: "Stop sending base64 as text",
      evidence: [
        `${formatTokens(share * before.tokens)} tokens a call, ${formatShare(share)} of the result, are base64 that the model gets as text and cannot read: ${nameFields(subject, fields)}.`,
        ...(repeatsImage
          ? [
              "The result also has an image block, which is all that the model needs and is priced by its pixels.",
            ]
          : []),
      ],
      fields: fieldsAtFault(subject, fields),
      summary: repeatsImage
        ? "Keep the image block, and leave its data out of the text and of structuredContent."
        : "Send an image as an image block, and any other file as a resource_link. The saving is for taking the base64 out; an image block then costs by its pixels.",
      snippet: ts(
        `const data = ${field ? expression(field.path) : 'bytes.toString("base64")'};`,
        'return { content: [{ type: "image", data, mimeType }] }; // and not in structuredContent',
      ),
      lossy: false,
      fixes: [{ fix: "drop-base64" }],
    };
  },
};
