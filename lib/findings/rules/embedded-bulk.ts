import { formatBytes, formatCount, formatShare, formatTokens } from "@/lib/format";
import { DEFAULT_FETCH_RATE } from "@/lib/simulate/fix";
import { trial } from "@/lib/simulate/run";
import { allPaths } from "@/lib/simulate/survey";
import { meanOfOutlines, meanOfParts, type Results, type Rule, shareOf } from "../rule";
import { expression, ts } from "../snippets";

export const BULK_CHARS = 20_000;
/** Under the warning, a document is bulk if it is this long and links would halve the tool's tokens. */
const BULK_TOKENS = 5000;

export const embeddedBulk: Rule<Results> = {
  name: "embedded-bulk",
  detect({ subject, before }) {
    const { root } = subject.survey;
    const embedded =
      meanOfOutlines(subject, ({ blobBytes }) => (blobBytes > BULK_CHARS ? blobBytes : 0)) +
      meanOfParts(subject, ({ channel, size }) =>
        channel === "resource" && size.chars > BULK_CHARS ? size.bytes : 0,
      );
    const bodies = allPaths(root).filter(
      ({ kind, count, bytes, marks }) =>
        kind === "text" || (kind === "value" && bytes >= (count * BULK_CHARS) / 4 && marks.length === 0),
    );
    const fixes = [{ fix: "link" as const, fetch_rate: DEFAULT_FETCH_RATE, over_chars: BULK_CHARS }];
    const isDocument =
      shareOf(subject, bodies) >= 0.7 &&
      (before.over10k >= 0.01 ||
        (before.p95 >= BULK_TOKENS && trial(subject, fixes).after.tokens < before.tokens / 2));
    if (embedded < before.resBytes / 4 && !isDocument) return null;
    const field = bodies.find(({ kind }) => kind === "value");
    return {
      title: "Return a link to bulk content",
      evidence: [
        isDocument
          ? `p95 is ${formatTokens(before.p95)} tokens and the largest result ${formatTokens(before.max)}, and ${formatShare(shareOf(subject, bodies))} of the tokens are ${field ? `in ${field.path}` : "one long text"}.`
          : `Embedded resources take ${formatBytes(embedded)} a call. A binary one costs bytes on the wire, and a text one tokens too.`,
      ],
      summary: `Past ${formatCount(BULK_CHARS)} characters return a resource_link, and offer a way to search it or read a range. The saving allows for ${formatShare(DEFAULT_FETCH_RATE)} of the links being read whole; if the model needs them all, a link only adds a call.`,
      snippet: ts(
        `const body = ${expression(field?.path ?? "")};`,
        `if (body.length > ${BULK_CHARS}) {`,
        "  const uri = await save(body); // served by resources/read",
        '  return { content: [{ type: "resource_link", uri, name: "result", description: body.length + " characters" }] };',
        "}",
      ),
      lossy: false,
      fixes,
    };
  },
};
