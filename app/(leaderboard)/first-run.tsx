import { DemoButton } from "@/components/shell/demo";
import { Live } from "@/components/shell/live";
import type { Viewer } from "@/components/shell/viewer-type";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Snippet } from "@/components/ui/snippet";

/** The dashboard of a database with no calls. It gives way to the leaderboard when the first one arrives. */
export function FirstRun({ viewer, revision }: { viewer: Viewer; revision: string }) {
  return (
    <div className="mx-auto flex w-full max-w-4xl flex-col gap-4">
      <div className="pt-6 pb-4 text-center sm:pt-10">
        <h1 className="font-semibold text-2xl tracking-tight sm:text-3xl">See what your MCP tools cost</h1>
        <p className="mx-auto mt-2 max-w-xl text-base text-muted">
          No calls have arrived yet. Toolweight keeps their sizes, and never their arguments or results.
        </p>
      </div>
      <div className="grid gap-4 md:grid-cols-2">
        <Card
          title="Connect a source"
          description="Put this in front of the command that starts an MCP server."
        >
          <Snippet
            code={`toolweight wrap --url ${viewer.origin}${viewer.needsKey ? " --key KEY" : ""} -- COMMAND`}
          />
          <p className="mt-3 text-muted">
            There is also an SDK hook, an HTTP proxy, OpenTelemetry, and Claude Code's own hook and
            transcripts.
          </p>
          <Link href="/connect" className={`${buttonClass("primary")} mt-3`}>
            Connect a source
          </Link>
        </Card>
        <Card title="Drop a file" description="A gateway log, a CSV, a recording or an agent's transcript.">
          <Snippet code="toolweight import PATH" />
        </Card>
      </div>
      <Card>
        <div className="flex flex-wrap items-center justify-between gap-3">
          <div>
            <h2 className="font-semibold text-[0.9375rem]">Look around first</h2>
            <p className="text-muted">
              A few made-up servers, with a regression and a fix. They never mix with your own figures.
            </p>
          </div>
          <DemoButton open />
        </div>
      </Card>
      <p className="text-center">
        <Live revision={revision} />
      </p>
    </div>
  );
}
