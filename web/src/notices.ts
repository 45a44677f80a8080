import { browserName, systemName } from "./browser-name.ts";
import { make } from "./dom.ts";
import type { Failure } from "./protocol.ts";

const HEADLINES: Record<Failure["kind"], string> = {
  input: "That cannot be done.",
  device: "The GPU failed.",
  download: "A download failed.",
  miscount: "Mismatch: a count came out wrong.",
  crash: "The page failed. Loading it again may help.",
};

export function notice(...paragraphs: string[]): HTMLElement {
  return make("div", "notice", ...paragraphs.filter(Boolean).map((text) => make("p", "", text)));
}

/** What was thrown, without the stack trace or the wrapping that a browser's own error gets on its way through Rust. */
export function sentence(thrown: unknown): string {
  const [line = ""] = `${(thrown as Partial<Failure>).message}`.trim().split("\n");
  return line.replace(/JsValue\((\w*Error: )?([^)]*)\)?/, "$2").replace(/\.?$/, ".");
}

/** `outcome` says what the failure means for the visitor, and `headline` replaces the usual one of its kind. */
export function failureNotice(thrown: unknown, outcome: string, headline?: string): HTMLElement {
  const { kind = "crash", command } = thrown as Partial<Failure>;
  const element = notice(sentence(thrown), outcome);
  element.classList.add("failure");
  element.prepend(make("strong", "", headline ?? HEADLINES[kind]));
  if (command) {
    element.append(
      make("p", "", `This happened in ${browserName()} on ${systemName()}. This command runs the same work natively:`),
      make("code", "", command),
    );
  }
  return element;
}
