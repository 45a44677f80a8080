import type { Page } from "@playwright/test";
import { expect, inEveryWorker, LONG, METHODS, miscount, open, published, startCount, test } from "./support.ts";

async function expectPublished(page: Page, n: number): Promise<void> {
  await expect(page.locator("#count-result")).toContainText(`N = ${n},`);
  await expect(page.locator("#count-result dd")).toHaveText(published(n));
  await expect(page.locator("#count-result")).toContainText("Matches the published counts");
}

test("every method counts through WebGPU, on an adapter that is labelled as software", async ({ page }) => {
  await open(page);
  await expect(page.locator("#adapter")).toContainText("software");
  const name = (await page.textContent("#adapter"))?.match(/Adapter: (.*?)\. It/)?.[1];
  for (const method of METHODS) {
    await startCount(page, 10, method, "gpu");
    await expectPublished(page, 10);
    await expect(page.locator("#count-result")).toContainText(`on ${name} in`);
  }
});

for (const method of METHODS) {
  test(`${method} gives every published total up to N = 14`, LONG, async ({ page }) => {
    await open(page);
    const step = method === "necklace" ? 2 : 1;
    for (let n = step; n <= 14; n += step) {
      for (const device of ["gpu", "cpu"] as const) {
        await startCount(page, n, method, device);
        await expectPublished(page, n);
      }
    }
  });
}

test("a long count says so first, shows a total past 2^53 exactly, and can be stopped", async ({ page }) => {
  await open(page);
  await startCount(page, 27, "carry-chain", "cpu");
  await expect(page.locator("#count-result")).toContainText(/roughly [\d,]+ years/);
  await expect(page.locator("#count-result")).toContainText("234,907,967,154,122,528");
  await expect(page.locator("#count-running")).toBeHidden();
  await startCount(page, 20, "carry-chain", "cpu");
  await page.click("#count-anyway");
  await expect(page.locator("#time-left")).toContainText(/\d+% done, about .* left/);
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.locator("#count-result")).toHaveText("Stopped.");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a miscount gives its message, and no total", async ({ page }) => {
  await inEveryWorker(page, miscount);
  await open(page);
  await startCount(page, 12, "carry-chain", "gpu");
  await expect(page.locator("#count-result")).toContainText(/Mismatch.*nqueens (verify|count) 12 --method carry-chain/);
  await expect(page.locator("#count-result")).toContainText("There is no total");
  await expect(page.locator("#count-result dd")).toHaveCount(0);
});

test("a count that the browser freezes for a while still comes out right", LONG, async ({ page, context }) => {
  await open(page);
  await startCount(page, 14, "carry-chain", "gpu");
  await expect(page.locator("#time-left")).toContainText("% done");
  const browser = await context.newCDPSession(page);
  await browser.send("Page.setWebLifecycleState", { state: "frozen" });
  await new Promise((resolve) => setTimeout(resolve, 5_000));
  await browser.send("Page.setWebLifecycleState", { state: "active" });
  await expectPublished(page, 14);
});

test("a browser that lacks a limit and reports late, as Firefox does, still gets long dispatches", async ({ page }) => {
  await inEveryWorker(page, () => {
    const { requestDevice } = GPUAdapter.prototype;
    Reflect.deleteProperty(GPUSupportedLimits.prototype, "maxVertexBuffers");
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      if ("maxVertexBuffers" in (descriptor?.requiredLimits ?? {})) throw new Error("an unknown limit");
      return requestDevice.call(this, descriptor);
    };
    const { mapAsync } = GPUBuffer.prototype;
    let reads = 0;
    GPUBuffer.prototype.mapAsync = async function (...args) {
      // It takes a few dozen. With the step budget at its least, it would take thousands.
      if (++reads > 300) throw new Error("too many dispatches");
      await mapAsync.apply(this, args);
      await new Promise((resolve) => setTimeout(resolve, 100 - (performance.now() % 100)));
    };
  });
  await open(page);
  await startCount(page, 13, "carry-chain", "gpu");
  await expectPublished(page, 13);
});
