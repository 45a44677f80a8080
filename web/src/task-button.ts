import { byId } from "./dom.ts";

/** A button that starts a task on a device, and reads "Stop" while that runs. One task runs at a time. */
export class TaskButton {
  static readonly #all: TaskButton[] = [];
  readonly #button: HTMLButtonElement;
  #running: AbortController | undefined;

  constructor(id: string, task: (signal: AbortSignal) => Promise<void>) {
    this.#button = byId(id, HTMLButtonElement);
    this.#button.disabled = false;
    this.#button.onclick = () => (this.#running ? this.#running.abort() : this.run(task));
    TaskButton.#all.push(this);
  }

  async run(task: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (TaskButton.#all.some((button) => button.#running)) return;
    const text = this.#button.textContent;
    this.#running = new AbortController();
    this.#button.textContent = "Stop";
    for (const other of TaskButton.#all) other.#button.disabled = other !== this;
    this.#button.focus();
    try {
      await task(this.#running.signal);
    } finally {
      this.#running = undefined;
      this.#button.textContent = text;
      for (const other of TaskButton.#all) other.#button.disabled = false;
    }
  }
}
