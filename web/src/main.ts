import { Background } from "./background.ts";
import { CountPanel } from "./count-panel.ts";
import { byId, smallButton } from "./dom.ts";
import { Explorer } from "./explorer.ts";
import { searchForGpu } from "./gpu-search.ts";
import { GpuTest } from "./gpu-test.ts";
import { failureNotice } from "./notices.ts";
import { setUpPastedText } from "./pasted-text.ts";
import { Ranking } from "./ranking.ts";
import { TaskButton } from "./task-button.ts";

byId("not-loaded", HTMLElement).remove();
try {
  // For calls that are over in a moment. Each long task gets a worker of its own.
  const background = new Background();
  const catalog = await background.call("catalog");
  const explorer = new Explorer(catalog, background);
  await explorer.followLink();
  setUpPastedText((board, pair) => {
    explorer.replace(board, pair);
    explorer.reveal();
  });
  const ranking = new Ranking(background);
  const gpuTest = new GpuTest(catalog, ranking);
  const countPanel = new CountPanel(catalog, () => gpuTest.voidScores());
  document.querySelector("main")?.removeAttribute("inert");
  addEventListener("beforeunload", (event) => {
    if (TaskButton.isAnyRunning || ranking.hasUnsavedScores) event.preventDefault();
  });
  searchForGpu((gpu) => {
    gpuTest.offer(gpu);
    countPanel.offer(gpu);
  });
} catch (thrown) {
  const notice = failureNotice(thrown, "", "The page could not start.");
  notice.append(smallButton("Try again", "Try again", () => location.reload()));
  byId("page-notice", HTMLElement).replaceChildren(notice);
}
