import { route } from "@/app/api/route-handler";
import { deliver } from "@/lib/alerts/post";
import { UserError } from "@/lib/errors";

export const POST = route(async ({ service, params }) => {
  const [result] = await deliver(
    await service.claimChannelTest(params.id ?? ""),
    fetch,
    service.recordAttempt,
  );
  if (result?.error) throw new UserError(result.error, 502);
});
