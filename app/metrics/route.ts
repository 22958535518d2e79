import { route } from "@/app/api/route-handler";

const headers = { "content-type": "text/plain; version=0.0.4; charset=utf-8" };

export const GET = route(
  async ({ service, query }) => new Response(await service.prometheusMetrics(query), { headers }),
);
