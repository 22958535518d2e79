import type { IncomingMessage, ServerResponse } from "node:http";
import { parseCookie, stringifySetCookie } from "cookie";
import { errorReply } from "@/ingest/http/route";
import { type Credential, FAILURE_WINDOW_MS, SESSION_SECONDS } from "@/lib/access/sessions";
import type { Role } from "@/lib/service/host";
import { readBody, redirect, send } from "./http";
import type { Thread } from "./thread";
import type { WriterFunctions } from "./writer.worker";

const COOKIE = "toolweight_session";
const FORM_BYTES = 16_384;

export function createSignIn(writer: Thread<WriterFunctions>) {
  const sessionOf = (request: IncomingMessage) => parseCookie(request.headers.cookie ?? "")[COOKIE];
  const setSession = (response: ServerResponse, origin: string, value: string, maxAge: number) =>
    response.setHeader(
      "set-cookie",
      stringifySetCookie({
        name: COOKIE,
        value,
        maxAge,
        path: "/",
        httpOnly: true,
        sameSite: "lax",
        secure: origin.startsWith("https:"),
      }),
    );
  // Nothing is cached, so a revoked key fails at once on every replica. Requests that overlap share one look-up.
  const lookups = new Map<string, Promise<Role | null>>();

  return {
    async roleOf(request: IncomingMessage): Promise<Role | null> {
      const key = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1];
      const session = key ? undefined : sessionOf(request);
      const credential: Credential | undefined = key ? { key } : session ? { session } : undefined;
      if (!credential) return null;
      const id = JSON.stringify(credential);
      const lookup = lookups.get(id) ?? writer.call("roleOf", credential).finally(() => lookups.delete(id));
      lookups.set(id, lookup);
      return lookup;
    },

    async start(request: IncomingMessage, response: ServerResponse, origin: string): Promise<void> {
      const form = new URLSearchParams(new TextDecoder().decode(await readBody(request, FORM_BYTES)));
      const wanted = form.get("next") ?? "";
      const next = /^\/(?![/\\])[!-~]*$/.test(wanted) ? wanted : "/";
      const caller = {
        peer: request.socket.remoteAddress ?? "",
        forwardedFor: String(request.headers["x-forwarded-for"]).split(",").at(-1)?.trim() ?? "",
      };
      const result = await writer.call("signIn", form.get("key")?.trim() ?? "", caller);
      if ("session" in result) {
        setSession(response, origin, result.session, SESSION_SECONDS);
        redirect(response, next);
      } else if (isBrowsing(request)) {
        redirect(response, `/sign-in?${new URLSearchParams({ error: result.error, next })}`);
      } else if (result.error === "slow") {
        response.setHeader("retry-after", FAILURE_WINDOW_MS / 1000);
        send(response, errorReply(429, "Too many failed sign-ins. Wait a minute."));
      } else {
        send(response, errorReply(401, "That is not a viewer or admin key."));
      }
    },

    async end(request: IncomingMessage, response: ServerResponse, origin: string): Promise<void> {
      const session = sessionOf(request);
      if (session) await writer.call("signOut", session);
      setSession(response, origin, "", 0);
      redirect(response, "/sign-in");
    },
  };
}

function isBrowsing(request: IncomingMessage): boolean {
  return request.headers.accept?.includes("text/html") ?? false;
}
