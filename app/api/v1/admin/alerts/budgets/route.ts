import { route } from "@/app/api/route-handler";

export const PUT = route(async ({ service, json }) => service.setAlertBudgets(await json()));
