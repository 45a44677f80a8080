import { inBackground, Stopped } from "./background.ts";
import { answer, byId, make, smallButton } from "./dom.ts";
import { failureNotice } from "./notices.ts";
import type { Board, CheckedText, Failure, Pair, Remark } from "./protocol.ts";
import { attack, counted, exactly } from "./wording.ts";

const MOST_CHARACTERS = 2_000_000;
const TONES: Record<Remark["verdict"], string> = {
  unreadable: "bad",
  wrong: "bad",
  puzzle: "",
  valid: "good",
  skipped: "quiet",
};

type Show = (board: Board, pair: Pair | null) => void;

export function setUpPastedText(show: Show): void {
  const output = byId("remarks", HTMLElement);
  let latest = new AbortController();
  const field = byId("pasted", HTMLTextAreaElement);
  // A verdict stands only beside the text that it is about.
  const forget = () => {
    latest.abort();
    output.replaceChildren();
  };
  field.oninput = forget;
  byId("check", HTMLButtonElement).onclick = async () => {
    forget();
    latest = new AbortController();
    const text = field.value;
    try {
      if (text.length > MOST_CHARACTERS) {
        const message = `The page checks up to ${exactly(MOST_CHARACTERS)} characters, and the command has no such limit`;
        throw { kind: "input", message } satisfies Failure;
      }
      const checked = await inBackground((background) => background.call("checkText", text), latest.signal);
      const lines = checked.remarks.map((remark) => line(remark, show));
      if (checked.unlisted) lines.push(make("li", "quiet", `and ${exactly(checked.unlisted)} more`));
      answer(output, make("p", "", summary(checked)), make("ul", "lines", ...lines));
    } catch (thrown) {
      if (!(thrown instanceof Stopped)) answer(output, failureNotice(thrown, "Your text is untouched."));
    }
  };
}

function summary({ valid, wrong, unreadable, remarks }: CheckedText): string {
  if (remarks[0]?.verdict === "puzzle") return "This board is not full.";
  if (valid + wrong + unreadable === 0) return "There is no board in it. Write each on one line, such as 1 3 0 2.";
  const counts = [counted(valid, "valid board"), `${exactly(wrong)} wrong`];
  return `${[...counts, ...(unreadable ? [`${exactly(unreadable)} unreadable`] : [])].join(", ")}.`;
}

function line({ lines: [first, last], verdict, text, board, pair }: Remark, show: Show): HTMLElement {
  const place = first === last ? `Line ${first}` : `Lines ${first} to ${last}`;
  const words = board && pair ? `the queens on ${attack(board.n, pair)}` : text;
  const item = make("li", "", make("span", TONES[verdict], `${place}: ${words}`));
  if (board)
    item.append(
      smallButton("Show", `Show the ${verdict === "puzzle" ? "puzzle" : "board"} of line ${first}`, () =>
        show(board, pair),
      ),
    );
  return item;
}
