import { route } from "@/app/api/route-handler";

export const GET = route(async ({ service }) => ({ imports: await service.imports() }));
