import { useRequest } from "@/components/request";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { ImportResult } from "@/lib/imports/import";
import { Outcome } from "./outcome";

/** The folders are not even looked for before the button is pressed. */
export function TranscriptOffer({ onDone }: { onDone(): void }) {
  const { send, pending, data, error } = useRequest<ImportResult>();
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <div className="min-w-0 flex-1 basis-64">
          <h3 className="font-medium">Claude Code and Codex on this machine</h3>
          <p className="text-muted">
            Reads the transcripts in their usual folders, such as <code>~/.claude/projects</code> and{" "}
            <code>~/.codex/sessions</code>. Nothing is read until you ask.
          </p>
        </div>
        <Button
          variant="primary"
          pending={pending}
          onClick={() => send("/api/v1/imports/transcripts", { body: {} }).then(onDone)}
        >
          {pending ? "Importing…" : "Import my transcripts"}
        </Button>
      </div>
      {error && <Notice tone="bad">{error}</Notice>}
      {data && !pending && <Outcome result={data} />}
    </>
  );
}
