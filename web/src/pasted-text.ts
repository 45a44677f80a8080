import { inBackground, Stopped } from "./background.ts";
import { byId, make, smallButton } from "./dom.ts";
import { failureNotice } from "./notices.ts";
import type { Board, CheckedText, Failure, Remark } from "./protocol.ts";
import { counted, exactly } from "./wording.ts";

const MOST_CHARACTERS = 2_000_000;
const TONES: Record<Remark["verdict"], string> = {
  unreadable: "bad",
  wrong: "bad",
  puzzle: "",
  valid: "good",
  skipped: "quiet",
};

export function setUpPastedText(show: (board: Board) => void): void {
  const output = byId("remarks", HTMLElement);
  let latest = new AbortController();
  byId("check", HTMLButtonElement).onclick = async () => {
    latest.abort();
    latest = new AbortController();
    const text = byId("pasted", HTMLTextAreaElement).value;
    try {
      if (text.length > MOST_CHARACTERS) {
        const message = `The page checks up to ${exactly(MOST_CHARACTERS)} characters, and the command has no such limit`;
        throw { kind: "input", message } satisfies Failure;
      }
      const checked = await inBackground((background) => background.call("checkText", text), latest.signal);
      const lines = checked.remarks.map((remark) => line(remark, show));
      if (checked.unlisted) lines.push(make("li", "quiet", `and ${exactly(checked.unlisted)} more`));
      output.replaceChildren(make("p", "", summary(checked)), make("ul", "lines", ...lines));
    } catch (thrown) {
      if (!(thrown instanceof Stopped)) output.replaceChildren(failureNotice(thrown, "Your text is untouched."));
    }
  };
}

function summary({ valid, wrong, unreadable, remarks }: CheckedText): string {
  if (remarks[0]?.verdict === "puzzle") return "This board is not full.";
  if (valid + wrong + unreadable === 0) return "There is no board in it. Write each on one line, such as 1 3 0 2.";
  const counts = [counted(valid, "valid board"), `${exactly(wrong)} wrong`];
  return `${[...counts, ...(unreadable ? [`${exactly(unreadable)} unreadable`] : [])].join(", ")}.`;
}

function line({ lines: [first, last], verdict, text, board }: Remark, show: (board: Board) => void): HTMLElement {
  const place = first === last ? `Line ${first}` : `Lines ${first} to ${last}`;
  const item = make("li", "", make("span", TONES[verdict], `${place}: ${text}`));
  if (board) item.append(smallButton("Show", `Show the board of line ${first}`, () => show(board)));
  return item;
}
