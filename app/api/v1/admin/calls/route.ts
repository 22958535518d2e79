import { route } from "@/app/api/route-handler";

export const GET = route(({ service }) => service.diskUse());

export const DELETE = route(async ({ service, json }) => service.deleteCalls(await json()));
