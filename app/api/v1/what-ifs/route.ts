import { route } from "@/app/api/route-handler";

export const GET = route(({ service, query, params }) => service.serverWhatIfs(query, params));
