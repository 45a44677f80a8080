import { byId, onPress } from "./dom.ts";

type Task = (signal: AbortSignal) => Promise<void>;

/** A button that starts a task on a device. One task runs at a time, and its `stopper` reads "Stop" meanwhile. */
export class TaskButton {
  static readonly #all: TaskButton[] = [];
  static #running: { stopper: TaskButton; controller: AbortController } | undefined;
  readonly #button: HTMLButtonElement;
  readonly #text: string;
  #isAvailable = true;

  constructor(id: string, task: Task, stopper?: TaskButton) {
    this.#button = byId(id, HTMLButtonElement);
    this.#text = this.#button.textContent;
    onPress(this.#button, () => {
      if (TaskButton.#running) TaskButton.#running.controller.abort();
      else (stopper ?? this).#run(task);
    });
    TaskButton.#all.push(this);
    TaskButton.#draw();
  }

  static get isAnyRunning(): boolean {
    return TaskButton.#running !== undefined;
  }

  set isAvailable(isAvailable: boolean) {
    this.#isAvailable = isAvailable;
    TaskButton.#draw();
  }

  async #run(task: Task): Promise<void> {
    const controller = new AbortController();
    TaskButton.#running = { stopper: this, controller };
    TaskButton.#draw();
    this.#button.focus();
    try {
      await task(controller.signal);
    } finally {
      TaskButton.#running = undefined;
      TaskButton.#draw();
    }
  }

  static #draw(): void {
    for (const each of TaskButton.#all) {
      const stops = TaskButton.#running?.stopper === each;
      each.#button.textContent = stops ? "Stop" : each.#text;
      each.#button.disabled = TaskButton.#running ? !stops : !each.#isAvailable;
    }
  }
}
