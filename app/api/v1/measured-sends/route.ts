import { route } from "@/app/api/route-handler";

export const GET = route(async ({ service }) => ({ sends: await service.measuredSends() }));
