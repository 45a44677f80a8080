import { inBackground } from "./background.ts";
import { byId, onPress } from "./dom.ts";
import { sentence } from "./notices.ts";
import type { Gpu } from "./protocol.ts";

/** Looks for the GPU, says what it found, and offers to look again if that was nothing. */
export function searchForGpu(onAnswer: (gpu: Gpu | null) => void): void {
  const [line, again] = [byId("adapter", HTMLElement), byId("look-again", HTMLButtonElement)];
  const search = async () => {
    again.hidden = true;
    line.textContent = "Looking for a GPU…";
    const gpu = await inBackground((background) => background.call("findGpu")).catch(sentence);
    if (typeof gpu === "string") {
      line.textContent = `${gpu} The page counts on the CPU instead.`;
      again.hidden = false;
      return onAnswer(null);
    }
    const remark = gpu.isSoftware ? ". It is software that plays a GPU, so the CPU itself is faster." : "";
    line.textContent = `Adapter: ${gpu.name}${remark}`;
    onAnswer(gpu);
  };
  onPress(again, search);
  search();
}
