import type { Progress } from "./protocol.ts";
import { duration } from "./wording.ts";

/** Fills a bar and the line under it. A string stands for a step of unknown length. */
export function showProgress(bar: HTMLProgressElement, text: HTMLElement, progress: Progress | string): void {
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
