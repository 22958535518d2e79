import { cookies, headers } from "next/headers";
import { TIME_ZONE_COOKIE, type Viewer } from "@/components/shell/viewer-type";
import { queryParamsSchema } from "@/lib/query/query";
import { AUTH_HEADER, ORIGIN_HEADER, ROLE_HEADER } from "@/lib/service/host";
import { inDemo } from "./service";

export async function currentViewer(): Promise<Viewer> {
  const request = await headers();
  const role = request.get(ROLE_HEADER);
  return {
    canView: role === "viewer" || role === "admin",
    isAdmin: role === "admin",
    needsKey: request.get(AUTH_HEADER) === "on",
    inDemo: await inDemo(),
    timeZone: queryParamsSchema.shape.tz.catch("UTC").parse((await cookies()).get(TIME_ZONE_COOKIE)?.value),
    origin: request.get(ORIGIN_HEADER) ?? "",
  };
}
