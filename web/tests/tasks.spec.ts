// Starting, stopping and losing the long tasks, and the scores that they leave.

import type { Page } from "@playwright/test";
import {
  chooseReports,
  doubleClick,
  expect,
  METHODS,
  open,
  report,
  startCount,
  test,
  withPlayedGpu,
} from "./support.ts";

async function finishTest(page: Page): Promise<void> {
  await withPlayedGpu(page);
  await open(page);
  await page.click("#test");
  await expect(page.locator("#test-result")).toContainText("Every method agrees");
}

/** Whether the page would have the browser ask before it is left. */
function objectsToLeaving(page: Page): Promise<boolean> {
  return page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
}

test("a method that cannot count a size says why, and stays chosen", async ({ page }) => {
  await open(page);
  await page.selectOption("#method", "necklace");
  await page.selectOption("#count-size", "13");
  await expect(page.locator("#count-result")).toContainText("Necklace cannot count a board with an odd side");
  await expect(page.locator("#count")).toBeDisabled();
  await page.selectOption("#count-size", "14");
  await expect(page.locator("#count-result")).toBeEmpty();
  await page.click("#count");
  await expect(page.locator("#count-result")).toContainText("Necklace, N = 14");
});

test("scores stay until there are new ones", async ({ page }) => {
  await finishTest(page);
  await withPlayedGpu(page, { neverEnds: "bench" });
  await page.click("#test");
  await expect(page.locator("#test-steps")).toContainText("Time carry chain");
  await expect(page.locator(".chart .own")).toHaveCount(METHODS.length);
  await page.click("#test");
  await expect(page.locator("#test-result")).toContainText("Stopped. The scores below are from the last whole test");
  await expect(page.getByRole("button", { name: "Download report" })).toHaveCount(METHODS.length);
});

test("leaving during a count or a test, or with scores that are not saved, brings a question", async ({ page }) => {
  await withPlayedGpu(page, { neverEnds: "count" });
  await open(page);
  expect(await objectsToLeaving(page)).toBe(false);
  await startCount(page, 12);
  const question = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.type()));
  await page.evaluate(() => setTimeout(() => location.reload()));
  expect(await question).toBe("beforeunload");
  await page.getByRole("button", { name: "Stop" }).click();
  expect(await objectsToLeaving(page)).toBe(false);
  await page.click("#test");
  expect(await objectsToLeaving(page)).toBe(true);
  await expect(page.locator("#test-result")).toContainText("Every method agrees");
  expect(await objectsToLeaving(page)).toBe(true);
  for (const button of await page.getByRole("button", { name: "Download report" }).all()) await button.click();
  await expect.poll(() => objectsToLeaving(page)).toBe(false);
});

test("a report that was just downloaded is ranked once, and rows can be removed", async ({ page }) => {
  await finishTest(page);
  // Playwright does not hear of a released Firefox's downloads, so this takes the file on its way there.
  const file = await page.evaluateHandle(() => ({
    text: new Promise<string>((resolve) => {
      const { createObjectURL } = URL;
      URL.createObjectURL = (blob: Blob) => {
        resolve(blob.text());
        return createObjectURL(blob);
      };
    }),
  }));
  await page.getByRole("button", { name: "Download report of carry-chain" }).click();
  await chooseReports(page, { "mine.json": await file.evaluate(({ text }) => text), "native.json": report({}) });
  const rows = page.locator(".chart").filter({ hasText: "Carry chain" }).locator("li");
  await expect(rows.filter({ hasNotText: "webgpu" })).toHaveCount(1);
  await expect(rows).toHaveCount(2);
  await doubleClick(rows.filter({ hasText: "This GPU" }).getByRole("button", { name: "Remove" }));
  await expect(rows).toHaveText([/^(?!.*webgpu)/]);
  await rows.getByRole("button", { name: "Remove" }).click();
  await expect(rows).toHaveCount(0);
});

test("a double click is one action, and what cannot be pressed looks so", async ({ page }) => {
  await withPlayedGpu(page, { neverEnds: "count verify" });
  await open(page);
  for (const [button, result] of [
    ["#count", "#count-result"],
    ["#test", "#test-result"],
  ] as const) {
    await doubleClick(page.locator(button));
    await expect(page.locator(button)).toHaveText("Stop");
    await doubleClick(page.locator(button));
    await expect(page.locator(result)).toContainText("Stopped");
    await expect(page.locator(button)).not.toHaveText("Stop");
  }
  await startCount(page, 24);
  await expect(page.locator("#count-anyway")).toBeVisible();
  await page.click("#test");
  await expect(page.locator("#count-anyway")).toBeDisabled();
  await page.click("#test");
  await page.click("#count-anyway");
  await expect(page.locator("#count")).toHaveText("Stop");
});

test("a real GPU is the default device, and a software one is not", async ({ page }) => {
  for (const [isSoftware, device] of [
    [true, "cpu"],
    [false, "gpu"],
  ] as const) {
    await withPlayedGpu(page, { isSoftware });
    await open(page);
    await expect(page.locator("#device option")).toHaveCount(2);
    await expect(page.locator("#device")).toHaveValue(device);
  }
});

test("the test has a forecast for this kind of GPU, and its bar and its line keep moving", async ({ page }) => {
  await page.clock.install();
  for (const [isSoftware, forecast] of [
    [false, /about \d+ seconds/],
    [true, /about [\d.]+ minutes/],
  ] as const) {
    await withPlayedGpu(page, { neverEnds: "verify", isSoftware });
    await open(page);
    await expect(page.locator("#test-length")).toContainText(forecast);
    await page.click("#test");
    const [line, bar] = [page.locator("#test-steps li").last(), page.locator("#test-progress")];
    await expect(line).toContainText("Verify carry chain");
    await expect(page.locator("#test-time-left")).toContainText(forecast);
    const [text, value] = [await line.textContent(), Number(await bar.getAttribute("value"))];
    await page.clock.fastForward(5000);
    await expect(line).not.toHaveText(`${text}`);
    expect(Number(await bar.getAttribute("value"))).toBeGreaterThan(value);
    await page.click("#test");
  }
});
