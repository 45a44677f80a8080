import { byId, make, onPress } from "./dom.ts";
import type { Board, Findings, Pair } from "./protocol.ts";
import { counted, lineNames } from "./wording.ts";

export type Mark = "queens" | "blocked";

/** On a larger board the squares have no room for their counts. */
const LARGEST_NUMBERED = 12;
/** So few that most squares keep theirs from one drawing to the next, and need no new style. */
const SHADES = 24;
const MARK_KEYS: Record<string, Mark> = { q: "queens", x: "blocked" };

/** Draws the board, and turns presses and keys into moves. A move with no mark uses the chosen tool. */
export class BoardView {
  readonly #grid = byId("board", HTMLElement);
  readonly #onMove: (square: number, mark?: Mark) => void;
  #squares: HTMLElement[] = [];
  #n = 0;
  /** The square that last had the focus, which is the only stop for the Tab key. */
  #stop: HTMLElement | undefined;

  constructor(onMove: (square: number, mark?: Mark) => void) {
    this.#onMove = onMove;
  }

  focus(square?: number): void {
    (this.#squares[square ?? -1] ?? this.#stop)?.focus();
  }

  /** `guests` are the columns of a solution to show. With a `pair`, no other queen is marked as attacked. */
  draw(board: Board, findings: Findings | undefined, guests: number[] | undefined, pair: Pair | null): void {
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
      const marked = pair ? pair.includes(square) : is.queen && is.attacked;
      const dark = (Math.floor(square / n) + (square % n)) % 2 === 0;
      const classes = Object.entries({ square: true, dark, ...is, used, marked }).filter(([, holds]) => holds);
      const className = classes.map(([name]) => name).join(" ");
      const shade = `${Math.round((SHADES * Number(uses ?? 0)) / most) / SHADES}`;
      const [label, figure] = [element.lastChild as Text, used && !guests && n <= LARGEST_NUMBERED ? `${uses}` : ""];
      // Even a write that changes nothing has the browser lay the whole board out again.
      if (element.className !== className) element.className = className;
      if (element.style.getPropertyValue("--use") !== shade) element.style.setProperty("--use", shade);
      if (label.data !== figure) label.data = figure;
      const description = [
        lineNames(n, square).square,
        is.queen && "queen",
        is.guest && "queen of the solution",
        is.blocked && "blocked",
        is.attacked && "attacked",
        uses && `in ${counted(uses, "completion")}${findings?.isDone ? "" : " so far"}`,
      ];
      element.ariaLabel = description.filter(Boolean).join(", ");
    });
  }

  #lay(n: number): void {
    this.#n = n;
    this.#squares = Array.from({ length: n * n }, (_, square) => this.#newSquare(square));
    const row = (index: number) =>
      Object.assign(make("div", "", ...this.#squares.slice(index * n, (index + 1) * n)), { role: "row" });
    this.#stop = this.#squares[0];
    this.#grid.parentElement?.style.setProperty("--n", `${n}`);
    this.#grid.replaceChildren(...Array.from({ length: n }, (_, index) => row(index)));
  }

  #newSquare(square: number): HTMLElement {
    const n = this.#n;
    const [row, column] = [Math.floor(square / n), square % n];
    const element = make("div", "", make("i", ""), "");
    element.role = "gridcell";
    element.tabIndex = square === 0 ? 0 : -1;
    if (column === 0) element.dataset.row = lineNames(n, square).row;
    if (row === n - 1) element.dataset.column = lineNames(n, square).column;
    element.onfocus = () => {
      if (this.#stop) this.#stop.tabIndex = -1;
      [this.#stop, element.tabIndex] = [element, 0];
    };
    element.onpointermove = () => {
      element.title = element.ariaLabel ?? "";
    };
    onPress(element, () => this.#onMove(square));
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
