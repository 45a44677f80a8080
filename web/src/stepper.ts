import { Background, Stopped } from "./background.ts";
import { byId } from "./dom.ts";
import { failureNotice } from "./notices.ts";
import type { Board } from "./protocol.ts";
import { exactly, lineNames } from "./wording.ts";

/** Steps through one board's solutions. The search for the next can take very long, so it has a worker of its own. */
export class Stepper {
  readonly #previous = byId("previous", HTMLButtonElement);
  readonly #next = byId("next", HTMLButtonElement);
  readonly #status = byId("solution-status", HTMLElement);
  readonly #board: Board;
  readonly #onStep: () => void;
  readonly #found: number[][] = [];
  #background: Background | undefined;
  #search: "idle" | "busy" | "over" = "idle";
  /** Counted from 1. At 0 it shows none. */
  #place = 0;

  constructor(board: Board, onStep: () => void) {
    [this.#board, this.#onStep] = [board, onStep];
    this.#previous.onclick = () => this.#goTo(Math.max(0, this.#place - 1));
    this.#next.onclick = () => this.#stepOn();
    this.#describe();
  }

  /** Each row's column in the solution that is on show. */
  get shown(): number[] | undefined {
    return this.#found[this.#place - 1];
  }

  end(): void {
    this.#background?.end();
  }

  async #stepOn(): Promise<void> {
    if (this.#place === this.#found.length && this.#search === "idle") {
      this.#search = "busy";
      this.#status.textContent = "Looking for the next solution…";
      try {
        if (!this.#background) {
          this.#background = new Background();
          await this.#background.call("study", this.#board);
        }
        const columns = await this.#background.call("nextSolution");
        if (columns) this.#found.push(columns);
        this.#search = columns ? "idle" : "over";
      } catch (thrown) {
        if (!(thrown instanceof Stopped))
          this.#status.replaceChildren(failureNotice(thrown, "The board is as it was."));
        return;
      }
    }
    if (this.#search !== "busy") this.#goTo(Math.min(this.#place + 1, this.#found.length));
  }

  #goTo(place: number): void {
    this.#place = place;
    this.#describe();
    this.#onStep();
  }

  #describe(): void {
    const { n } = this.#board;
    const isLast = this.#search === "over" && this.#place === this.#found.length;
    // Unlike a disabled button, one that only says so keeps the keyboard's focus.
    this.#previous.ariaDisabled = `${this.#place === 0}`;
    this.#next.ariaDisabled = `${isLast}`;
    const squares = this.shown?.map((column, row) => lineNames(n, row * n + column).square).join(" ");
    const text = `Solution ${exactly(this.#place)}${isLast ? ", the last" : ""}: ${squares}`;
    this.#status.textContent = squares ? text : isLast ? "There is no solution." : "";
  }
}
