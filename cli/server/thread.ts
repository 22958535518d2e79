import { parentPort, type ResourceLimits, Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { isUserError, UserError } from "@/lib/errors";
import { packagePath } from "../package-path";

type Functions = Record<string, (...args: never[]) => Promise<unknown>>;

/** Copying an error between threads keeps its message and stack, but not its status. */
type Answer = { value: unknown } | { refusal: string; status: number };
type Remote = { run(name: string, args: unknown[]): Promise<Answer> };

export interface Thread<F extends Functions> {
  call<Name extends keyof F & string>(
    name: Name,
    ...args: Parameters<F[Name]>
  ): Promise<Awaited<ReturnType<F[Name]>>>;
  stop(): Promise<void>;
}

const RESTART_MS = 1000;

/** Runs a worker. If it dies, its pending calls fail with a 503 and another starts. */
export function startThread<F extends Functions>(
  name: string,
  workerData: unknown,
  resourceLimits?: ResourceLimits,
): Thread<F> {
  let current: { worker: Worker; rpc: BirpcReturn<Remote> } | undefined;
  let stopped = false;

  function start() {
    const worker = new Worker(packagePath(`dist/cli/server/${name}.worker.js`), {
      workerData,
      name,
      resourceLimits,
    });
    const rpc = createBirpc<Remote>(
      {},
      {
        post: (data) => worker.postMessage(data),
        on: (receive) => worker.on("message", receive),
        timeout: -1,
      },
    );
    worker.on("error", (error) => console.error(`The ${name} thread failed:`, error));
    worker.on("exit", () => {
      current = undefined;
      rpc.$close(new UserError(`The server's ${name} thread stopped and is starting again. Try again.`, 503));
      // A worker has background work too, so it cannot wait for the next call.
      setTimeout(() => {
        if (!stopped) current ??= start();
      }, RESTART_MS).unref();
    });
    return { worker, rpc };
  }

  return {
    async call(method, ...args) {
      if (stopped) throw new UserError("The server is stopping. Try again.", 503);
      current ??= start();
      const answer = await current.rpc.run(method, args);
      if ("refusal" in answer) throw new UserError(answer.refusal, answer.status);
      return answer.value as never;
    },
    async stop() {
      stopped = true;
      await current?.worker.terminate();
    },
  };
}

/** The worker's side of `startThread`. */
export function serveThread(functions: Functions): void {
  const run: Remote["run"] = async (name, args) => {
    try {
      return { value: await functions[name]?.(...(args as never[])) };
    } catch (error) {
      if (isUserError(error)) return { refusal: error.message, status: error.status };
      throw error;
    }
  };
  createBirpc(
    { run },
    { post: (data) => parentPort?.postMessage(data), on: (receive) => parentPort?.on("message", receive) },
  );
}

/** Runs `work` again and again, after the pause that it returns. A failure is logged once, not on every turn. */
export function repeat(what: string, work: () => Promise<number>, pauseMs = 1000, lastFailure = ""): void {
  setTimeout(() => {
    work().then(
      (nextMs) => repeat(what, work, nextMs),
      (error: Error) => {
        if (error.message !== lastFailure)
          console.error(`${what} failed:`, isUserError(error) ? error.message : error);
        repeat(what, work, 5000, error.message);
      },
    );
  }, pauseMs);
}

/** Calls `create` on first use, and again after a failure. */
export function lazily<T>(create: () => Promise<T>): () => Promise<T> {
  let pending: Promise<T> | undefined;
  return () => {
    pending ??= create().catch((error) => {
      pending = undefined;
      throw error;
    });
    return pending;
  };
}
