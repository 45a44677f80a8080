import { expect, inEveryWorker, open, published, startCount, testWithoutGpu as test } from "./support.ts";

test("with no WebGPU the page says why, and counts on the CPU", async ({ page }) => {
  await open(page);
  await expect(page.locator("#adapter")).toContainText(/WebGPU.*counts on the CPU/);
  await expect(page.locator("#device option")).toHaveText(["CPU"]);
  await expect(page.locator("#test")).toBeDisabled();
  await startCount(page, 14);
  await expect(page.locator("#count-result dd")).toHaveText(published(14));
});

test("WebGPU that throws leaves the CPU", async ({ page }) => {
  await inEveryWorker(page, () => {
    Object.defineProperty(navigator, "gpu", { value: { requestAdapter: () => Promise.reject("broken") } });
  });
  await open(page);
  await expect(page.locator("#adapter")).toContainText(/broken.*counts on the CPU/);
});
