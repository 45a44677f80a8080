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
  #isSearching = false;
  /** How many solutions there are, once that is known. */
  #total: number | undefined;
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

  /** Spares a search that could only find nothing, and might take years to. */
  learnTotal(total: number): void {
    this.#total = total;
    if (total === this.#found.length) this.end();
    if (!this.#isSearching || total === this.#found.length) this.#describe();
  }

  async #stepOn(): Promise<void> {
    const place = this.#place;
    if (place < this.#found.length) return this.#goTo(place + 1);
    if (this.#isSearching || place === this.#total) return;
    this.#isSearching = true;
    this.#status.textContent = "Looking for the next solution… Any move on the board ends the search.";
    try {
      if (!this.#background) {
        this.#background = new Background();
        await this.#background.call("study", this.#board);
        for (const _ of this.#found) await this.#background.call("nextSolution");
      }
      const columns = await this.#background.call("nextSolution");
      if (columns) this.#found.push(columns);
      else this.#total = this.#found.length;
      this.#goTo(this.#place === place ? this.#found.length : this.#place);
    } catch (thrown) {
      if (thrown instanceof Stopped) return;
      this.#status.replaceChildren(failureNotice(thrown, "The board is as it was."));
      // The next press gets a new worker, which starts from the first solution.
      this.end();
      this.#background = undefined;
    } finally {
      this.#isSearching = false;
    }
  }

  #goTo(place: number): void {
    this.#place = place;
    this.#describe();
    this.#onStep();
  }

  #describe(): void {
    const { n } = this.#board;
    const isLast = this.#place === this.#total;
    // Unlike a disabled button, one that only says so keeps the keyboard's focus.
    this.#previous.ariaDisabled = `${this.#place === 0}`;
    this.#next.ariaDisabled = `${isLast}`;
    const squares = this.shown?.map((column, row) => lineNames(n, row * n + column).square).join(" ");
    const text = `Solution ${exactly(this.#place)}${isLast ? ", the last" : ""}: ${squares}`;
    this.#status.textContent = squares ? text : isLast ? "There is no solution." : "";
  }
}
