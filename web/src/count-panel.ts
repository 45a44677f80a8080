import { inBackground, Stopped } from "./background.ts";
import { byId, make } from "./dom.ts";
import { failureNotice, notice } from "./notices.ts";
import { showProgress } from "./progress-view.ts";
import type { Catalog, Count, Failure, Gpu, Progress, Request, Size } from "./protocol.ts";
import { TaskButton } from "./task-button.ts";
import { capitalized, duration, exactly, methodName } from "./wording.ts";

/** Up to here a count takes seconds even on a software adapter, so it needs no forecast. */
const LARGEST_QUICK = 14;
const SECONDS_WORTH_A_WARNING = 20;

export class CountPanel {
  readonly #size = byId("count-size", HTMLSelectElement);
  readonly #method = byId("method", HTMLSelectElement);
  readonly #device = byId("device", HTMLSelectElement);
  readonly #anyway = byId("count-anyway", HTMLButtonElement);
  readonly #result = byId("count-result", HTMLElement);
  readonly #catalog: Catalog;
  readonly #onGpuMiscount: () => void;
  readonly #button = new TaskButton("count", (signal) => this.#run(signal, false));
  #gpu: Gpu | null = null;
  /** Once a count has begun, a GPU that is found late is only offered. */
  #isDeviceSettled = false;

  constructor(catalog: Catalog, onGpuMiscount: () => void) {
    [this.#catalog, this.#onGpuMiscount] = [catalog, onGpuMiscount];
    this.#size.append(...catalog.sizes.map(({ n }) => new Option(`${n}`)));
    this.#size.value = `${LARGEST_QUICK}`;
    this.#method.append(
      new Option("Fastest", ""),
      ...catalog.methods.map((name) => new Option(methodName(name), name)),
    );
    this.#device.append(new Option("CPU", "cpu"));
    for (const field of this.#fields) field.onchange = () => this.#takeChoice();
    new TaskButton("count-anyway", (signal) => this.#run(signal, true), this.#button);
  }

  /** As in the command, a GPU is the default only if it is a real one. */
  offer(gpu: Gpu | null): void {
    this.#gpu = gpu;
    if (!gpu) return;
    this.#device.append(new Option(gpu.isSoftware ? "Software GPU" : "GPU", "gpu"));
    if (!gpu.isSoftware && !this.#isDeviceSettled) this.#device.value = "gpu";
  }

  get #fields(): HTMLSelectElement[] {
    return [this.#size, this.#method, this.#device];
  }

  get #chosenSize(): Size {
    return this.#catalog.sizes[this.#size.selectedIndex] as Size;
  }

  #takeChoice(): void {
    const refusal = this.#chosenSize.refusals[this.#method.value];
    this.#button.isAvailable = !refusal;
    this.#anyway.hidden = true;
    const advice = "Choose another size, or another method.";
    this.#result.replaceChildren(...(refusal ? [notice(`${capitalized(refusal)}. ${advice}`)] : []));
  }

  async #run(signal: AbortSignal, isWarned: boolean): Promise<void> {
    const { n, fastest } = this.#chosenSize;
    const request = { method: this.#method.value || fastest, gpu: this.#device.value === "gpu" ? this.#gpu : null };
    this.#takeChoice();
    this.#isDeviceSettled = true;
    this.#setRunning(true);
    try {
      if (n > LARGEST_QUICK && !isWarned) {
        show("Timing a sample, to see how long it would take…");
        const seconds = await inBackground((background) => background.call("forecast", n, request), signal);
        if (seconds > SECONDS_WORTH_A_WARNING) return this.#warn(seconds);
      }
      show("Starting…");
      const count = await inBackground((background) => background.call("count", n, request), signal, show);
      this.#result.replaceChildren(...describeCount(n, request, count));
    } catch (thrown) {
      if (request.gpu && (thrown as Partial<Failure>).kind === "miscount") this.#onGpuMiscount();
      const outcome = "There is no total. You can try again, or count on another device.";
      this.#result.replaceChildren(thrown instanceof Stopped ? notice("Stopped.") : failureNotice(thrown, outcome));
    } finally {
      this.#setRunning(false);
    }
  }

  #warn(seconds: number): void {
    const { n, publishedTotal } = this.#chosenSize;
    const known = publishedTotal
      ? `The published total is ${exactly(publishedTotal)}.`
      : "No total has been published.";
    const forecast = `N = ${n} would take roughly ${duration(seconds)} here, judging by a short sample.`;
    this.#result.replaceChildren(notice(`${forecast} Closing the page loses the work.`, known));
    this.#anyway.hidden = false;
  }

  #setRunning(isRunning: boolean): void {
    byId("count-running", HTMLElement).hidden = !isRunning;
    for (const field of this.#fields) field.disabled = isRunning;
  }
}

function show(progress: Progress | string): void {
  showProgress(byId("count-progress", HTMLProgressElement), byId("time-left", HTMLElement), progress);
}

function describeCount(n: number, { method, gpu }: Request, count: Count): HTMLElement[] {
  const entry = (term: string, figure: string) =>
    make("div", "", make("dt", "quiet", term), make("dd", "figure", figure));
  return [
    make("dl", "totals", entry("Solutions", exactly(count.total)), entry("Unique", exactly(count.unique))),
    count.isPublished
      ? make("p", "good", "✓ Matches the published counts.")
      : make("p", "", "No count has been published to compare it with."),
    make("p", "quiet", `${methodName(method)}, N = ${n}, on ${gpu?.name ?? "the CPU"} in ${duration(count.seconds)}.`),
  ];
}
