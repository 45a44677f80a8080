// Devices and downloads that fail. Each must give a plain cause, leave the CPU usable, and allow another try.

import type { Page } from "@playwright/test";
import { expect, inEveryWorker, loseDevice, open, published, startCount, test } from "./support.ts";

const UNAVAILABLE = { status: 503, contentType: "text/javascript" };

/** So that the page's patience with a silent GPU runs out at once. */
function hurry(): void {
  const { setInterval } = globalThis;
  Object.assign(globalThis, { setInterval: (tick: () => void) => setInterval(tick, 40) });
}

function refuseDevice(): void {
  GPUAdapter.prototype.requestDevice = () => Promise.reject(new TypeError("too many devices\n    at somewhere"));
}

function neverGiveDevice(): void {
  GPUAdapter.prototype.requestDevice = () => new Promise(() => {});
}

function neverRead(): void {
  GPUBuffer.prototype.mapAsync = () => new Promise(() => {});
}

async function expectCount(page: Page, device: "cpu" | "gpu"): Promise<void> {
  await startCount(page, 6, "carry-chain", device);
  await expect(page.locator("#count-result dd")).toHaveText(published(6));
}

test("a GPU that is lost, refused or silent gives its cause, and works at the next try", async ({ page }) => {
  await open(page);
  for (const [faults, cause] of [
    [[loseDevice], /lost/],
    [[refuseDevice], /The browser refused to open the GPU: too many devices\.There is no total/],
    [[hurry, neverGiveDevice], /The GPU gave no answer in 30 seconds/],
    [[hurry, neverRead], /The GPU gave no answer in 30 seconds/],
  ] as const) {
    await inEveryWorker(page, ...faults);
    await startCount(page, 12, "carry-chain", "gpu");
    await expect(page.locator("#count-result")).toContainText(cause);
    await expect(page.locator("#count-result")).toContainText(/^The GPU failed\..*There is no total/);
    await expect(page.locator("#count-result")).not.toContainText(/JsValue|wasm|\.js|\.rs/);
  }
  await expectCount(page, "cpu");
  await inEveryWorker(page);
  await expectCount(page, "gpu");
});

test("the CPU counts while no GPU answers, and the search ends and can be repeated", async ({ page }) => {
  const neverGiveAdapter = () => {
    GPU.prototype.requestAdapter = () => new Promise(() => {});
  };
  await inEveryWorker(page, neverGiveAdapter);
  await page.goto("./");
  await expect(page.locator("#count")).toBeEnabled();
  await expect(page.locator("#adapter")).toContainText("Looking for a GPU");
  await expectCount(page, "cpu");
  await inEveryWorker(page, hurry, neverGiveAdapter);
  await open(page);
  await expect(page.locator("#adapter")).toContainText(/no answer in 10 seconds.*counts on the CPU/);
  await inEveryWorker(page);
  await page.click("#look-again");
  await expect(page.locator("#device option")).toHaveText(["CPU", "Software GPU"]);
  await expect(page.locator("#test")).toBeEnabled();
});

for (const file of ["*.wasm", "worker.js"]) {
  test(`a failed download of ${file} is called that, and can be tried again`, async ({ page, context }) => {
    const cutOff = () => context.route(`**/${file}`, (route) => route.fulfill(UNAVAILABLE));
    await cutOff();
    await page.goto("./#n=4");
    await expect(page.locator("#page-notice")).toContainText(/could not start.*did not arrive/);
    await expect(page.locator("#page-notice")).not.toContainText("browser");
    await context.unrouteAll();
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.locator("#adapter")).toContainText("Adapter");
    await cutOff();
    await page.click("#next");
    await expect(page.locator("#solution-status")).toContainText("did not arrive");
    await context.unrouteAll();
    await page.click("#next");
    await expect(page.locator("#solution-status")).toHaveText("Solution 1: b1 d2 a3 c4");
  });
}

test("a page whose script never comes says so, and only a browser with no WebAssembly is blamed", async ({ page }) => {
  await inEveryWorker(page, () => Reflect.deleteProperty(globalThis, "WebAssembly"));
  await page.goto("./");
  await expect(page.locator("#page-notice")).toContainText("It needs a browser from 2024");
  await expect(page.locator("#not-loaded")).toHaveCount(0);
  await page.route("**/main.js", (route) => route.fulfill(UNAVAILABLE));
  await page.reload();
  await page.evaluate(() => document.getAnimations()[0]?.finish());
  await expect(page.locator("#not-loaded")).toBeVisible();
});
