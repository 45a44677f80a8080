import type { Background } from "./background.ts";
import { byId, make, smallButton } from "./dom.ts";
import { failureNotice } from "./notices.ts";
import type { BenchResult } from "./protocol.ts";
import { methodName } from "./wording.ts";

/** A label can be as long as a file, and would push the other scores out of sight. */
const LONGEST_CAPTION = 120;

/** This GPU's scores and those of dropped reports, in a chart for each workload. */
export class Ranking {
  readonly #background: Background;
  #own: BenchResult[] = [];
  /** By their JSON, so that a report that is dropped twice shows once. */
  readonly #dropped = new Map<string, BenchResult>();

  constructor(background: Background) {
    this.#background = background;
    const chooser = byId("reports", HTMLInputElement);
    chooser.onchange = () => {
      this.#read([...(chooser.files ?? [])]);
      chooser.value = "";
    };
    // Left to the browser, a dropped file would replace the page.
    for (const type of ["dragover", "drop"] as const) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        if (type === "drop")
          this.#read([...event.dataTransfer.files]).then(() => chooser.scrollIntoView({ block: "center" }));
      });
    }
  }

  setOwn(results: BenchResult[]): void {
    this.#own = results;
    this.#draw();
  }

  async #read(files: File[]): Promise<void> {
    const notices = [];
    for (const file of files) {
      try {
        for (const result of await this.#background.call("readReport", file)) {
          this.#dropped.set(JSON.stringify(result), result);
        }
      } catch (thrown) {
        const outcome = "The other scores are kept. Reports come from this page, or from the command's benchmark.";
        notices.push(failureNotice(thrown, outcome, "This file was not ranked."));
      }
    }
    byId("report-notice", HTMLElement).replaceChildren(...notices);
    this.#draw();
  }

  #draw(): void {
    const results = [...this.#own, ...this.#dropped.values()];
    const byWorkload = Map.groupBy(results, ({ workload, signature }) => `${workload}, signature ${signature}`);
    const charts = [...byWorkload].map(([workload, results]) => this.#chart(workload, results));
    byId("ranking", HTMLElement).replaceChildren(...charts);
  }

  #chart(workload: string, results: BenchResult[]): HTMLElement {
    const ranked = results.toSorted((one, other) => other.score - one.score);
    const best = ranked[0] as BenchResult;
    const hasMixedVersions = results.some(({ version }) => version !== best.version);
    const bars = ranked.map((result) => {
      const [isOwn, bar] = [this.#own.includes(result), make("div", "bar")];
      bar.style.width = `${(100 * result.score) / best.score}%`;
      const score = result.score.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
      const heading = make(
        "div",
        "caption",
        make("span", "", caption(result, isOwn, hasMixedVersions)),
        make("strong", "", score),
      );
      return make("li", isOwn ? "own" : "", heading, bar);
    });
    const title = make("div", "row spread", make("h3", "", methodName(best.method)));
    const own = results.find((result) => this.#own.includes(result));
    if (own)
      title.append(smallButton("Download report", `Download report of ${own.method}`, () => this.#download(own)));
    const unit = make("p", "quiet", `Millions of solutions a second on ${shortened(workload)}`);
    return make("div", "chart", make("div", "", title, unit), make("ol", "chart-bars", ...bars));
  }

  /** One file for each workload, since `nqueens compare` ranks only scores that compare. */
  async #download(result: BenchResult): Promise<void> {
    const report = new Blob([await this.#background.call("writeReport", result)], { type: "application/json" });
    const [href, download] = [URL.createObjectURL(report), `nqueens-${result.method}.json`];
    Object.assign(make("a", ""), { href, download }).click();
  }
}

function caption(result: BenchResult, isOwn: boolean, showsVersion: boolean): string {
  const { label, device, backend, version, noisy, interrupted, overrides } = result;
  const remarks = [
    backend,
    showsVersion && `version ${version}`,
    noisy && "noisy",
    interrupted && "interrupted",
    overrides.length && "tuned by hand",
  ];
  const name = [isOwn && "This GPU", label, device].filter(Boolean).join(" · ");
  return `${shortened(name)} (${shortened(remarks.filter(Boolean).join(", "))})`;
}

function shortened(text: string): string {
  return text.length > LONGEST_CAPTION ? `${text.slice(0, LONGEST_CAPTION)}…` : text;
}
