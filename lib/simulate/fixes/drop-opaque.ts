import type { Transform } from "../draft";
import { opaqueFields } from "../suggest";
import type { Survey } from "../survey";
import { drop } from "./drop";

export function dropOpaque(survey: Survey): Transform {
  return {
    ...drop({ paths: opaqueFields(survey).map(({ path }) => path) }),
    label: "Drop URLs and opaque ids",
    note: "An item keeps its own id where it has no number or key to be called by.",
    otherwise: "No field holds URLs or opaque ids.",
  };
}
