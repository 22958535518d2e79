const warned = new Set<string>();

/** Standard output may be the protocol's channel, so this goes to standard error, once for each message. */
export function warn(message: string): void {
  if (warned.has(message) || warned.size >= 100) return;
  warned.add(message);
  console.error(`toolweight: ${message}`);
}

/** A dashboard that is merely down is not worth a line in the server's log; one that refuses events is. */
export function warnIfFinal(problem: string, isFinal: boolean): void {
  if (isFinal) warn(problem);
}
