import { route } from "@/app/api/route-handler";

export const DELETE = route(({ service, params }) => service.deleteCalls({ importId: Number(params.id) }));
