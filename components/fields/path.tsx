import { Fragment } from "react";

/** A JSON path that wraps between its keys where it can. */
export function Path({ path }: { path: string }) {
  return (
    <code className="wrap-anywhere">
      {Array.from(path.matchAll(/[^.]+\.?|\./g), ({ 0: key, index }) => (
        <Fragment key={index}>
          {key}
          <wbr />
        </Fragment>
      ))}
    </code>
  );
}
