import { type Background, inBackground, Stopped } from "./background.ts";
import { browserName, systemName } from "./browser-name.ts";
import { byId, make } from "./dom.ts";
import { failureNotice, notice } from "./notices.ts";
import type { BenchResult, Catalog, Gpu, Request, Size } from "./protocol.ts";
import type { Ranking } from "./ranking.ts";
import { TaskButton } from "./task-button.ts";
import { counted, methodName } from "./wording.ts";

/** Two boards that are checked whole, that of the benchmarks, and one of record size. Their shaders differ. */
const VERIFIED_SIZES = [11, 12, 22, 28];

/** "Test this GPU": verifies every method, and only then scores them. */
export class GpuTest {
  readonly #steps = byId("test-steps", HTMLElement);
  readonly #result = byId("test-result", HTMLElement);
  readonly #requests: Request[];
  readonly #sizes: Size[];
  readonly #ranking: Ranking;

  constructor(catalog: Catalog, gpu: Gpu | string, ranking: Ranking) {
    this.#ranking = ranking;
    this.#sizes = catalog.sizes.filter(({ n }) => VERIFIED_SIZES.includes(n));
    this.#requests = typeof gpu === "string" ? [] : catalog.methods.map((method) => ({ method, gpu }));
    if (typeof gpu === "string")
      this.#result.append(notice("There is no GPU to test, but you can still rank reports."));
    else new TaskButton("test", (signal) => this.#run(signal));
  }

  /** For a GPU that has miscounted elsewhere on the page. */
  voidScores(): void {
    this.#clear();
    this.#result.append(notice("This GPU got a count wrong, so it has no score."));
  }

  #clear(): void {
    this.#steps.replaceChildren();
    this.#result.replaceChildren();
    this.#ranking.setOwn([]);
  }

  async #run(signal: AbortSignal): Promise<void> {
    this.#clear();
    try {
      for (const request of this.#requests) await this.#verify(request, signal);
      const results = [];
      for (const request of this.#requests) results.push(await this.#bench(request, signal));
      this.#ranking.setOwn(results);
      this.#result.replaceChildren(
        make("p", "good", "✓ Every method agrees with the reference. The scores are below."),
      );
    } catch (thrown) {
      if (thrown instanceof Stopped) return this.#result.replaceChildren(notice("Stopped, with no score."));
      this.#result.replaceChildren(failureNotice(thrown, "This GPU gets no score."));
    }
  }

  #verify(request: Request, signal: AbortSignal): Promise<void> {
    return this.#step(`Verify ${methodName(request.method).toLowerCase()}`, async (state) => {
      let [probes, missed] = [0, 0];
      for (const { n } of this.#sizes.filter(({ methods }) => methods.includes(request.method))) {
        state.textContent = `N = ${n}…`;
        const verdict = await inBackground((background) => background.call("verify", n, request), signal);
        probes += verdict.probes;
        missed += verdict.shadersMissed;
      }
      state.textContent = `✓ ${counted(probes, "piece")} agree${missed ? `, ${counted(missed, "shader")} not reached` : ""}`;
    });
  }

  #bench(request: Request, signal: AbortSignal): Promise<BenchResult> {
    const call = (background: Background) => background.call("bench", request, browserName(), systemName());
    return this.#step(`Time ${methodName(request.method).toLowerCase()}`, async (state) => {
      // A browser slows a tab that is out of sight, so only a run that was in view throughout counts.
      for (;;) {
        state.textContent = "waits until this tab is in view";
        while (document.hidden && !signal.aborted) await nextChangeOfView(signal);
        state.textContent = "running…";
        const wasHidden = new AbortController();
        nextChangeOfView(signal).then(() => wasHidden.abort());
        try {
          const result = await inBackground(call, AbortSignal.any([signal, wasHidden.signal]));
          state.textContent = "✓ every pass right";
          return { ...result, label: `${browserName()}${request.gpu?.isSoftware ? ", software" : ""}` };
        } catch (thrown) {
          if (signal.aborted || !(thrown instanceof Stopped)) throw thrown;
        }
      }
    });
  }

  /** Adds a line to the list, whose state `work` keeps up to date. */
  async #step<T>(name: string, work: (state: HTMLElement) => Promise<T>): Promise<T> {
    const state = make("span", "quiet");
    this.#steps.append(make("li", "", make("span", "", name), state));
    try {
      const outcome = await work(state);
      state.className = "good";
      return outcome;
    } catch (thrown) {
      [state.className, state.textContent] = thrown instanceof Stopped ? ["quiet", "stopped"] : ["bad", "failed"];
      throw thrown;
    }
  }
}

function nextChangeOfView(signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => {
    document.addEventListener("visibilitychange", resolve, { once: true });
    signal.addEventListener("abort", resolve);
  });
}
