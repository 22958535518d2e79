import { route } from "@/app/api/route-handler";
import { openApiDocument } from "@/lib/openapi/document";

export const GET = route(async () => openApiDocument());
