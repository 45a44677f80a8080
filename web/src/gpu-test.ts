import { type Background, inBackground, Stopped } from "./background.ts";
import { browserName, systemName } from "./browser-name.ts";
import { byId, make } from "./dom.ts";
import { failureNotice, notice } from "./notices.ts";
import { showProgress } from "./progress-view.ts";
import type { BenchResult, Catalog, Failure, Gpu, Request, Size } from "./protocol.ts";
import type { Ranking } from "./ranking.ts";
import { TaskButton } from "./task-button.ts";
import { Timetable } from "./timetable.ts";
import { counted, duration, methodName } from "./wording.ts";

/** Two boards that are checked whole, that of the benchmarks, and one of record size. Their shaders differ. */
const VERIFIED_SIZES = [11, 12, 22, 28];
/**
 * First guesses at the seconds of a step. On a real GPU a benchmark takes its ten, and a check is mostly the reference
 * solver's work. Those for software were measured on SwiftShader, with two busy cores.
 */
const HARDWARE_SECONDS = { verify: 3, bench: 12 };
const SOFTWARE_SECONDS = { verify: 3, bench: 25 };
/** The bulk methods' probes of large boards, by size. */
const SOFTWARE_BULK_SECONDS: Record<number, number> = { 22: 15, 28: 60 };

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
    const { secondsLeft } = this.#plan().progress();
    byId("test-length", HTMLElement).textContent = gpu ? `It should take about ${duration(secondsLeft)} here.` : "";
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

    for (const element of [this.#steps, this.#result]) element.replaceChildren();
    running.hidden = false;
    this.#timetable = this.#plan();
    const ticker = setInterval(() => this.#tick(), 1000);
    try {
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

  #plan(): Timetable {
    const isSoftware = this.#requests[0]?.gpu?.isSoftware;
    const { verify, bench } = isSoftware ? SOFTWARE_SECONDS : HARDWARE_SECONDS;
    const checks = this.#requests.flatMap((request) => {
      const slow = isSoftware && request.method !== "carry-chain" ? SOFTWARE_BULK_SECONDS : {};
      return this.#sizes(request).map(({ n }) => ({ kind: "verify", guess: slow[n] ?? verify }));
    });
    return new Timetable([...checks, ...this.#requests.map(() => ({ kind: "bench", guess: bench }))]);
  }

  #sizes({ method }: Request): Size[] {
    return this.#catalog.sizes.filter(({ n, refusals }) => VERIFIED_SIZES.includes(n) && !refusals[method]);
  }

  #tick(): void {
    this.#describeStep();
    const [bar, text] = [byId("test-progress", HTMLProgressElement), byId("test-time-left", HTMLElement)];
    showProgress(bar, text, this.#timetable.progress());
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
