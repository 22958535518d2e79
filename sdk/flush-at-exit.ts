import { Worker } from "node:worker_threads";
import type { Endpoint } from "./endpoint";
import { EXIT_FLUSH_MS, type Sender } from "./sender";

/** Source text, because a host that bundles the SDK would leave a worker's file behind. */
const POST_IN_WORKER = `
import("node:worker_threads").then(async ({ workerData: { url, headers, body, done } }) => {
  try {
    for (;;) {
      const reply = await fetch(url, { method: "POST", headers, body });
      if (reply.status < 500 && reply.status !== 429) break;
      await new Promise((resume) => setTimeout(resume, reply.headers.get("retry-after") * 1000 || 250));
    }
  } catch {}
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
});`;

const senders = new Map<Sender, Endpoint>();

/** Posts what the sender still holds when the process ends by itself, by `process.exit`, by a crash or by a signal. */
export function flushAtExit(sender: Sender, endpoint: Endpoint): void {
  if (senders.size === 0) {
    process.on("exit", postUnsent);
    for (const signal of ["SIGINT", "SIGTERM"] as const) {
      // Being first and gone by then, this listener is invisible to libraries that count a signal's listeners.
      process.prependOnceListener(signal, () => {
        postUnsent();
        if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
      });
    }
  }
  senders.set(sender, endpoint);
}

/** The event loop will not turn again, so another thread posts while this one waits. */
function postUnsent(): void {
  const deadlineMs = performance.now() + EXIT_FLUSH_MS;
  for (const [sender, { url, headers }] of senders) {
    try {
      const records = sender.unsent();
      if (records.length === 0) continue;
      const done = new Int32Array(new SharedArrayBuffer(4));
      const workerData = { url: url.href, headers, body: `[${records.join(",")}]`, done };
      // Without the host's flags, its loaders and agents do not start again in the worker.
      new Worker(POST_IN_WORKER, { eval: true, workerData, execArgv: [], env: {} })
        .on("error", () => {})
        .unref();
      Atomics.wait(done, 0, 0, deadlineMs - performance.now());
    } catch {
      // A host that may not start threads still exits as it meant to.
    }
  }
}
