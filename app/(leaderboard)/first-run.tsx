import type { Visit } from "@/app/page-handler";
import { FirstEvent } from "@/components/connect/first-event";
import { SourcePicker } from "@/components/connect/source-picker";
import { DemoButton } from "@/components/shell/demo";
import { Live } from "@/components/shell/live";
import { Card } from "@/components/ui/card";
import { Snippet } from "@/components/ui/snippet";

/** The dashboard of a database with no calls. It gives way to the leaderboard when the first one arrives. */
export async function FirstRun({ service, viewer, revision }: Visit & { revision: string }) {
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-4">
      <div className="flex flex-col items-center gap-2 py-4 text-center sm:py-8">
        <h1 className="font-semibold text-2xl tracking-tight sm:text-3xl">See what your MCP tools cost</h1>
        <p className="max-w-xl text-base text-muted">
          Connect a source or drop a file. Toolweight keeps the sizes of calls, and never their arguments or
          results.
        </p>
        <div className="mt-2 flex flex-wrap items-center justify-center gap-x-3 gap-y-2">
          <DemoButton open />
          <span className="text-muted">Made-up servers, kept apart from your own figures.</span>
        </div>
      </div>
      <SourcePicker origin={viewer.origin} needsKey={viewer.needsKey} />
      <Card title="Drop a file" description="A gateway log, a CSV, a recording or an agent's transcript.">
        <Snippet code="toolweight import PATH" />
      </Card>
      <div className="flex items-center gap-3 *:first:flex-1">
        <FirstEvent sources={await service.sources()} timeZone={viewer.timeZone} />
        <Live revision={revision} />
      </div>
    </div>
  );
}
