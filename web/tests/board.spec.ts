// What a visitor meets around the board: verdicts on pasted text, small windows, undoing, and the largest size.

import type { Page } from "@playwright/test";
import { checkText, chooseReports, doubleClick, expect, open, square, startCount, test } from "./support.ts";

const WHOLLY = { ratio: 1 };

async function box(page: Page, selector: string) {
  const found = await page.locator(selector).first().boundingBox();
  if (!found) throw new Error(`${selector} has no box`);
  return found;
}

test("an attack is named as the board is labelled, and only that pair is marked", async ({ page }) => {
  await open(page);
  await checkText(page, "0 4 7 5 2 6 3 1");
  await expect(page.locator("#remarks li")).toContainText("the queens on h3 and d7 attack each other");
  await page.getByRole("button", { name: "Show the board" }).click();
  await expect(page.locator("#completions")).toHaveText("h3 and d7 attack each other");
  await expect(page.locator(".marked")).toHaveCount(2);
  for (const name of ["h3", "d7"]) await expect(square(page, name)).toHaveClass(/marked/);
  await square(page, "h3").click();
  await expect(page.locator("#completions")).toHaveText("Queens attack each other");
  await expect(square(page, "d7")).not.toHaveClass(/marked/);
});

test("X may mark queens, and a verdict goes when its text changes", async ({ page }) => {
  await open(page);
  await checkText(page, ". X . .\n. . . X\nX . . .\n. . X .");
  await expect(page.locator("#remarks li")).toHaveText([/a solution for N = 4/]);
  await page.locator("#pasted").press("Backspace");
  await expect(page.locator("#remarks")).toBeEmpty();
  await checkText(page, "x...\n.x..\n..x.\n...x");
  await expect(page.locator("#remarks li")).toHaveText([/a1 and b2 attack/, /or else a board with blocked squares/]);
  await page.getByRole("button", { name: "Show the puzzle" }).click();
  await expect(page).toHaveURL(/#n=4&blocked=a1,b2,c3,d4$/);
  await checkText(page, "*...\n...Q\n....\n....");
  await expect(page.locator("#remarks p")).toHaveText("This board is not full.");
});

test("in a low window the count, an attack and a refusal are in view", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await open(page);
  await expect(page.locator("#completions")).toHaveText("92 completions");
  for (const selector of ["#completions", "#board"]) await expect(page.locator(selector)).toBeInViewport(WHOLLY);
  await startCount(page, 8);
  await expect(page.locator("#count-result dl")).toBeInViewport(WHOLLY);
  await checkText(page, "0 4 7 5 2 6 3 1");
  await expect(page.locator("#remarks li")).toBeInViewport({ ratio: 0.9 });
  await page.getByRole("button", { name: "Show the board" }).click();
  await expect(page.getByText("h3 and d7 attack").first()).toBeInViewport({ ratio: 0.9 });
  await expect(page.locator("#board")).toBeInViewport(WHOLLY);
  await page.evaluate(() => scrollTo(0, 0));
  await chooseReports(page, { "one.txt": "hello", "two.txt": "hello" });
  await expect(page.locator("#report-notice .notice").last()).toBeInViewport({ ratio: 0.9 });
});

test("one Back or one Undo brings a position back, however often it was cleared or resized", async ({ page }) => {
  await open(page, "#n=8&queens=b4,d5");
  const lose = async () => {
    for (const _ of [1, 2]) await page.click("#clear");
    for (const n of [9, 10, 11]) await page.selectOption("#board-size", `${n}`);
    await expect(page).toHaveURL(/#n=11$/);
  };
  await expect(page.locator("#undo")).toBeDisabled();
  for (const restore of [() => page.evaluate(() => history.back()), () => page.click("#undo")]) {
    await lose();
    await restore();
    await expect(page).toHaveURL(/#n=8&queens=b4,d5$/);
    await expect(page.locator("#completions")).toHaveText("2 completions");
  }
  await square(page, "c1").click();
  await page.click("#undo");
  await expect(page).toHaveURL(/#n=8&queens=b4,d5$/);
});

test("at N = 32 an arrow key touches two squares, and the buttons stand still as the count grows", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await open(page, "#n=32");
  const touched = await page.evaluate(() => {
    const [board, first] = [document.querySelector("#board") as Node, document.querySelector<HTMLElement>(".square")];
    const observer = new MutationObserver(() => {});
    first?.focus({ preventScroll: true });
    observer.observe(board, { attributes: true, subtree: true });
    first?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    return observer.takeRecords().length;
  });
  expect(touched).toBe(2);
  const before = await box(page, "#next");
  const widened = await page.evaluate(() => {
    (document.querySelector("#completions") as HTMLElement).textContent = "1,234,567 completions so far";
    const { x, y } = (document.querySelector("#next") as HTMLElement).getBoundingClientRect();
    return { x, y };
  });
  expect([widened.x, widened.y].map(Math.round)).toEqual([before.x, before.y].map(Math.round));
});

test("on a phone the squares of N = 32 can be hit, and the page does not widen", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await open(page, "#n=32");
  expect(Math.round((await box(page, ".square")).width)).toBeGreaterThanOrEqual(24);
  await page.locator(".square").last().click();
  await expect(page).toHaveURL(/queens=31:31$/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
});

test("a wholly blocked column has no completions, with no search", async ({ page }) => {
  await open(page, `#n=32&blocked=${Array.from({ length: 32 }, (_, row) => `${row}:20`)}`);
  await expect(page.locator("#completions")).toHaveText("0 completions", { timeout: 15_000 });
  await expect(page.locator("#solution-status")).toHaveText("There is no solution.");
});

test("the numbers are explained, and a board is cheered if it was solved by hand", async ({ page }) => {
  await open(page, "#n=4&queens=b1,d2,a3,c4");
  await expect(page.locator(".legend")).toContainText("how many completions have a queen there");
  await expect(page.locator("#completions")).toHaveText("1 completion");
  await square(page, "c4").press("q");
  await doubleClick(square(page, "c4"));
  await expect(page.locator("#completions")).toContainText("You solved it");
});
