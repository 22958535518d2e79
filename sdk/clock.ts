const TOLERANCE_MS = 5;

let originMs = performance.timeOrigin;

/** Epoch milliseconds with a fraction. The fine clock stands still while a laptop sleeps, so it is set again. */
export function preciseNow(): number {
  const elapsedMs = performance.now();
  const wallMs = Date.now();
  if (Math.abs(originMs + elapsedMs - wallMs) > TOLERANCE_MS) originMs = wallMs - elapsedMs;
  return originMs + elapsedMs;
}
