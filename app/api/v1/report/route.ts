import { route } from "@/app/api/route-handler";

export const GET = route(async ({ service, query, params }) => {
  const { name, contentType, body } = await service.exportReport(query, params);
  return new Response(typeof body === "string" ? body : new Uint8Array(body), {
    headers: { "content-type": contentType, "content-disposition": `attachment; filename="${name}"` },
  });
});
