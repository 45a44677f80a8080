import { Background } from "./background.ts";
import { CountPanel } from "./count-panel.ts";
import { byId } from "./dom.ts";
import { Explorer } from "./explorer.ts";
import { GpuTest } from "./gpu-test.ts";
import { failureNotice } from "./notices.ts";
import { setUpPastedText } from "./pasted-text.ts";
import { Ranking } from "./ranking.ts";

try {
  // For calls that are over in a moment. Each long task gets a worker of its own.
  const background = new Background();
  const catalog = await background.call("catalog");
  const explorer = new Explorer(catalog, background);
  await explorer.followLink();
  setUpPastedText((board) => {
    explorer.replace(board);
    explorer.focus();
  });
  const ranking = new Ranking(background);
  document.querySelector("main")?.removeAttribute("inert");

  const gpu = await background.call("findGpu");
  const gpuTest = new GpuTest(catalog, gpu, ranking);
  new CountPanel(catalog, gpu, () => gpuTest.voidScores());
} catch (thrown) {
  const outcome = "It needs a browser from 2024 or later, with WebAssembly turned on.";
  byId("page-notice", HTMLElement).replaceChildren(failureNotice(thrown, outcome, "The page could not start."));
}
