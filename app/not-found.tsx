import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { ErrorState } from "@/components/ui/states";

export default function NotFound() {
  const home = (
    <Link href="/" className={buttonClass()}>
      See all tools
    </Link>
  );
  return (
    <ErrorState title="Nothing here" actions={home}>
      No page, tool or task has this address.
    </ErrorState>
  );
}
