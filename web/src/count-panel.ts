import { inBackground, Stopped } from "./background.ts";
import { byId, make } from "./dom.ts";
import { failureNotice, notice } from "./notices.ts";
import type { Catalog, Count, Failure, Gpu, Progress, Request, Size } from "./protocol.ts";
import { TaskButton } from "./task-button.ts";
import { duration, exactly, methodName } from "./wording.ts";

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
  readonly #gpu: Gpu | null;
  readonly #onGpuMiscount: () => void;

  /** If there is no GPU, `gpu` says why. */
  constructor(catalog: Catalog, gpu: Gpu | string, onGpuMiscount: () => void) {
    this.#onGpuMiscount = onGpuMiscount;
    [this.#catalog, this.#gpu] = [catalog, typeof gpu === "string" ? null : gpu];
    byId("adapter", HTMLElement).textContent = describe(gpu);
    this.#size.append(...catalog.sizes.map(({ n }) => new Option(`${n}`)));
    this.#size.value = `${LARGEST_QUICK}`;
    this.#method.append(
      new Option("Fastest", ""),
      ...catalog.methods.map((name) => new Option(methodName(name), name)),
    );
    if (this.#gpu) this.#device.append(new Option(this.#gpu.isSoftware ? "Software GPU" : "GPU", "gpu"));
    this.#device.append(new Option("CPU", "cpu"));
    for (const field of this.#fields) field.onchange = () => this.#takeChoice();
    const button = new TaskButton("count", (signal) => this.#run(signal, false));
    this.#anyway.onclick = () => button.run((signal) => this.#run(signal, true));
  }

  get #fields(): HTMLSelectElement[] {
    return [this.#size, this.#method, this.#device];
  }

  get #chosenSize(): Size {
    return this.#catalog.sizes[this.#size.selectedIndex] as Size;
  }

  #takeChoice(): void {
    for (const option of this.#method.options) {
      option.disabled = option.value !== "" && !this.#chosenSize.methods.includes(option.value);
      if (option.disabled && option.selected) this.#method.value = "";
    }
    this.#anyway.hidden = true;
    this.#result.replaceChildren();
  }

  async #run(signal: AbortSignal, isWarned: boolean): Promise<void> {
    const { n, fastest } = this.#chosenSize;
    const request = { method: this.#method.value || fastest, gpu: this.#device.value === "gpu" ? this.#gpu : null };
    this.#takeChoice();
    this.#setRunning(true);
    try {
      if (n > LARGEST_QUICK && !isWarned) {
        showProgress("Timing a sample, to see how long it would take…");
        const seconds = await inBackground((background) => background.call("forecast", n, request), signal);
        if (seconds > SECONDS_WORTH_A_WARNING) return this.#warn(seconds);
      }
      showProgress("Starting…");
      const count = await inBackground((background) => background.call("count", n, request), signal, showProgress);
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

function describe(gpu: Gpu | string): string {
  if (typeof gpu === "string") return `${gpu} The page counts on the CPU instead.`;
  return `Adapter: ${gpu.name}${gpu.isSoftware ? ". It is software that plays a GPU on the CPU, so it is slow." : ""}`;
}

/** A string stands for a step of unknown length. */
function showProgress(progress: Progress | string): void {
  const [bar, text] = [byId("count-progress", HTMLProgressElement), byId("time-left", HTMLElement)];
  if (typeof progress === "string") {
    bar.removeAttribute("value");
    text.textContent = progress;
    return;
  }
  const { fraction, secondsLeft } = progress;
  const left = secondsLeft === null ? "time left not known yet" : `about ${duration(Math.ceil(secondsLeft))} left`;
  bar.value = fraction;
  text.textContent = `${Math.floor(100 * fraction)}% done, ${left}`;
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
