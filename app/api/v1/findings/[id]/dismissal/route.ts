import { route } from "@/app/api/route-handler";

export const PUT = route(async ({ service, json, params: { id = "" } }) =>
  service.dismissFinding(id, await json()),
);

export const DELETE = route(({ service, params: { id = "" } }) => service.reopenFinding(id));
