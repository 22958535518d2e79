import { route } from "@/app/api/route-handler";

export const GET = route(async ({ service }) => ({ keys: await service.accessKeys() }));

export const POST = route(async ({ service, json }) => service.createKey(await json()));
