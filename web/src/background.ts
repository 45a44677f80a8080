import { type Calls, DOWNLOAD_FAILURE, type Failure, type Progress, type Question, type Reply } from "./protocol.ts";

/** What the open calls of a worker throw when it is ended. */
export class Stopped extends Error {}

/** A worker with the library in it. Ending it stops any work at once, and frees what that held on the GPU. */
export class Background {
  readonly #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  readonly #open = new Map<number, { resolve(answer: unknown): void; reject(cause: Failure | Stopped): void }>();
  #calls = 0;
  #ended: Failure | Stopped | undefined;

  constructor(onProgress?: (progress: Progress) => void) {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) return onProgress?.(data.progress);
      const call = this.#open.get(data.id);
      this.#open.delete(data.id);
      if ("failure" in data) call?.reject(data.failure);
      else call?.resolve(data.answer);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      // A script that did not load has no message.
      this.end(event.message ? { kind: "crash", message: event.message } : DOWNLOAD_FAILURE);
    };
  }

  call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#open.set(++this.#calls, { resolve, reject });
      this.#worker.postMessage({ id: this.#calls, name, args } satisfies Question);
    });
  }

  end(cause: Failure | Stopped = new Stopped()): void {
    this.#ended ??= cause;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    for (const call of this.#open.values()) call.reject(cause);
    this.#open.clear();
  }
}

/** Gives `use` a worker of its own, which `signal` ends early. */
export async function inBackground<T>(
  use: (background: Background) => Promise<T>,
  signal?: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<T> {
  if (signal?.aborted) throw new Stopped();
  const background = new Background(onProgress);
  signal?.addEventListener("abort", () => background.end());
  try {
    return await use(background);
  } finally {
    background.end();
  }
}
