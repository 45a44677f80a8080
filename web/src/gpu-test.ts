import { type Background, inBackground, Stopped } from "./background.ts";
import { browserName, systemName } from "./browser-name.ts";
import { byId, make } from "./dom.ts";
import { failureNotice, notice } from "./notices.ts";
import { showProgress } from "./progress-view.ts";
import type { BenchResult, Catalog, Failure, Gpu, Progress, Request, Size } from "./protocol.ts";
import type { Ranking } from "./ranking.ts";
import { TaskButton } from "./task-button.ts";
import { Timetable } from "./timetable.ts";
import { counted, methodName } from "./wording.ts";

/** Two boards that are checked whole, that of the benchmarks, and one of record size. Their shaders differ. */
const VERIFIED_SIZES = [11, 12, 22, 28];
/** A first guess for one of them. Much of it is the reference solver's, so it hardly depends on the GPU. */
const SECONDS_TO_VERIFY = 3.5;
const LEAST_SECONDS_TO_BENCH = 11;
/** A slow device needs four passes, and has begun some more by then. */
const PASSES_TO_BENCH = 5;
/** The solutions in a pass of each workload, as a share of those of N = 22. */
const PASS_SHARES: Record<string, number> = { "carry-chain": 1.7e-6, "color-split": 1e-3, necklace: 7e-4 };

/** "Test this GPU": verifies every method, and only then scores them. */
export class GpuTest {
  readonly #steps = byId("test-steps", HTMLElement);
  readonly #result = byId("test-result", HTMLElement);
  readonly #button = new TaskButton("test", (signal) => this.#run(signal));
  readonly #catalog: Catalog;
  readonly #ranking: Ranking;
  #requests: Request[] = [];
  #timetable = new Timetable([]);
  /** Writes what the step under way is doing. */
  #describeStep = () => {};

  constructor(catalog: Catalog, ranking: Ranking) {
    [this.#catalog, this.#ranking] = [catalog, ranking];
    this.#button.isAvailable = false;
  }

  offer(gpu: Gpu | null): void {
    this.#requests = this.#catalog.methods.map((method) => ({ method, gpu }));
    this.#button.isAvailable = gpu !== null;
    this.#result.replaceChildren(...(gpu ? [] : [notice("There is no GPU to test, but you can still rank reports.")]));
  }

  /** For a GPU that has miscounted elsewhere on the page. */
  voidScores(): void {
    this.#steps.replaceChildren();
    this.#ranking.removeOwn();
    this.#result.replaceChildren(notice("This GPU got a count wrong, so it has no score."));
  }

  async #run(signal: AbortSignal): Promise<void> {
    const running = byId("test-running", HTMLElement);
    let ticker: ReturnType<typeof setInterval> | undefined;
    for (const element of [this.#steps, this.#result]) element.replaceChildren();
    running.hidden = false;
    try {
      this.#timetable = await this.#plan(signal);
      ticker = setInterval(() => this.#tick(), 1000);
      for (const request of this.#requests) await this.#verify(request, signal);
      const results = [];
      for (const request of this.#requests) results.push(await this.#bench(request, signal));
      this.#ranking.setOwn(results);
      this.#result.append(make("p", "good", "✓ Every method agrees with the reference. The scores are below."));
    } catch (thrown) {
      if ((thrown as Partial<Failure>).kind === "miscount") this.#ranking.removeOwn();
      const outcome = this.#ranking.hasOwn ? "The scores below are from the last whole test." : "There is no score.";
      this.#result.append(thrown instanceof Stopped ? notice(`Stopped. ${outcome}`) : failureNotice(thrown, outcome));
    } finally {
      clearInterval(ticker);
      running.hidden = true;
    }
  }

  async #plan(signal: AbortSignal): Promise<Timetable> {
    const benches = [];
    for (const request of this.#requests) {
      show(`Timing a sample of ${methodName(request.method).toLowerCase()}, to see how long the test will take…`);
      const whole = await inBackground((background) => background.call("forecast", 22, request), signal);
      const guess = PASSES_TO_BENCH * whole * (PASS_SHARES[request.method] ?? 0);
      benches.push({ kind: "bench", guess: Math.max(guess, LEAST_SECONDS_TO_BENCH) });
    }
    const sizes = this.#requests.flatMap((request) => this.#sizes(request));
    return new Timetable([...sizes.map(() => ({ kind: "verify", guess: SECONDS_TO_VERIFY })), ...benches]);
  }

  #sizes({ method }: Request): Size[] {
    return this.#catalog.sizes.filter(({ n, refusals }) => VERIFIED_SIZES.includes(n) && !refusals[method]);
  }

  #tick(): void {
    this.#describeStep();
    show(this.#timetable.progress());
  }

  /** Keeps a line's state up to date with what it is `doing`, and for how long. */
  #begin(state: HTMLElement, doing: string): void {
    this.#timetable.restartStep();
    this.#describeStep = () => {
      state.textContent = `${doing}, ${Math.floor(this.#timetable.seconds)} s`;
    };
    this.#tick();
  }

  #verify(request: Request, signal: AbortSignal): Promise<void> {
    return this.#step(`Verify ${methodName(request.method).toLowerCase()}`, async (state) => {
      let [probes, missed] = [0, 0];
      for (const { n } of this.#sizes(request)) {
        this.#begin(state, `N = ${n}`);
        const verdict = await inBackground((background) => background.call("verify", n, request), signal);
        this.#timetable.endStep();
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
        this.#describeStep = () => this.#timetable.restartStep();
        while (document.hidden && !signal.aborted) await nextChangeOfView(signal);
        this.#begin(state, "running");
        const wasHidden = new AbortController();
        nextChangeOfView(signal).then(() => wasHidden.abort());
        try {
          const result = await inBackground(call, AbortSignal.any([signal, wasHidden.signal]));
          this.#timetable.endStep();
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

function show(progress: Progress | string): void {
  showProgress(byId("test-progress", HTMLProgressElement), byId("test-time-left", HTMLElement), progress);
}
