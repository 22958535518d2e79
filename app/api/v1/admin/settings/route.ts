import { route } from "@/app/api/route-handler";

export const GET = route(({ service }) => service.settings());

export const PATCH = route(async ({ service, json }) => service.changeSettings(await json()));
