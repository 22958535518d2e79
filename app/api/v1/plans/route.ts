import { route } from "@/app/api/route-handler";
import { isObject } from "@/lib/json";
import { parseQuery } from "@/lib/query/query";
import { refuseDeep } from "@/lib/simulate/request";

export const GET = route(async ({ service }) => ({ plans: await service.plans() }));

export const POST = route(async ({ service, params, json }) => {
  const body = await json();
  refuseDeep(body);
  return service.savePlan(parseQuery({ ...params, ...(isObject(body) && body) }, Date.now()), body);
});
