import { byId, make } from "./dom.ts";
import type { Board, Findings } from "./protocol.ts";
import { counted, lineNames } from "./wording.ts";

export type Mark = "queens" | "blocked";

/** On a larger board the squares have no room for their counts. */
const LARGEST_NUMBERED = 12;
const MARK_KEYS: Record<string, Mark> = { q: "queens", x: "blocked" };

/** Draws the board, and turns presses and keys into moves. A move with no mark uses the chosen tool. */
export class BoardView {
  readonly #grid = byId("board", HTMLElement);
  readonly #onMove: (square: number, mark?: Mark) => void;
  #squares: HTMLElement[] = [];
  #n = 0;

  constructor(onMove: (square: number, mark?: Mark) => void) {
    this.#onMove = onMove;
  }

  focus(): void {
    this.#squares.find((element) => element.tabIndex === 0)?.focus();
  }

  /** `guests` are the columns of a solution to show. */
  draw(board: Board, findings?: Findings, guests?: number[]): void {
    const { n } = board;
    if (n !== this.#n) this.#lay(n);
    const [queens, blocked] = [new Set(board.queens), new Set(board.blocked)];
    // A placed queen is in every completion, and would make all other squares pale.
    const most = Math.max(1, ...(findings?.uses ?? []).filter((_, square) => !queens.has(square)).map(Number));
    this.#squares.forEach((element, square) => {
      const is = {
        queen: queens.has(square),
        blocked: blocked.has(square),
        guest: !queens.has(square) && guests?.[Math.floor(square / n)] === square % n,
        attacked: findings?.attacked[square] ?? false,
      };
      const uses = is.queen || is.blocked || is.attacked ? undefined : findings?.uses[square];
      const used = Number(uses) > 0;
      for (const [name, holds] of Object.entries({ ...is, used })) element.classList.toggle(name, holds);
      element.style.setProperty("--use", `${Number(uses ?? 0) / most}`);
      const label = element.lastChild as Text;
      label.data = used && !guests && n <= LARGEST_NUMBERED ? `${uses}` : "";
      const description = [
        lineNames(n, square).square,
        is.queen && "queen",
        is.guest && "queen of the solution",
        is.blocked && "blocked",
        is.attacked && "attacked",
        uses && `in ${counted(uses, "completion")}${findings?.isDone ? "" : " so far"}`,
      ];
      element.title = element.ariaLabel = description.filter(Boolean).join(", ");
    });
  }

  #lay(n: number): void {
    this.#n = n;
    this.#squares = Array.from({ length: n * n }, (_, square) => this.#newSquare(square));
    const row = (index: number) =>
      Object.assign(make("div", "", ...this.#squares.slice(index * n, (index + 1) * n)), { role: "row" });
    this.#grid.style.setProperty("--n", `${n}`);
    this.#grid.replaceChildren(...Array.from({ length: n }, (_, index) => row(index)));
  }

  #newSquare(square: number): HTMLElement {
    const n = this.#n;
    const [row, column] = [Math.floor(square / n), square % n];
    const element = make("div", (row + column) % 2 ? "square" : "square dark", make("i", ""), "");
    element.role = "gridcell";
    element.tabIndex = square === 0 ? 0 : -1;
    if (column === 0) element.dataset.row = lineNames(n, square).row;
    if (row === n - 1) element.dataset.column = lineNames(n, square).column;
    // Only the square that last had the focus is a stop for the Tab key.
    element.onfocus = () => {
      for (const other of this.#squares) other.tabIndex = other === element ? 0 : -1;
    };
    element.onclick = () => this.#onMove(square);
    element.oncontextmenu = (event) => {
      event.preventDefault();
      this.#onMove(square, "blocked");
    };
    element.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#takeKey(event.key, square)) event.preventDefault();
    };
    return element;
  }

  /** Returns whether the key means anything here. */
  #takeKey(key: string, square: number): boolean {
    const n = this.#n;
    const rowStart = square - (square % n);
    const destination = {
      ArrowLeft: Math.max(square - 1, rowStart),
      ArrowRight: Math.min(square + 1, rowStart + n - 1),
      ArrowUp: square - n,
      ArrowDown: square + n,
      Home: rowStart,
      End: rowStart + n - 1,
    }[key];
    const mark = MARK_KEYS[key.toLowerCase()];
    if (destination !== undefined) this.#squares[destination]?.focus();
    else if (mark || key === "Enter" || key === " ") this.#onMove(square, mark);
    else return false;
    return true;
  }
}
