import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

export const METHODS = ["carry-chain", "color-split", "necklace"];
export const LONG = { tag: "@long" };
export const NATIVE_REPORT = readFileSync("../tests/samples/bench-v1.json", "utf8");

const WITH_SWIFTSHADER = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];

/** Every test also fails on an uncaught error, and on any request but a GET of the page's own files. */
function testIn(args: string[]) {
  return base.extend({
    launchOptions: [{ executablePath: process.env.CHROMIUM ?? "", args }, { scope: "worker" }],
    page: async ({ page, context, baseURL }, use) => {
      const faults: string[] = [];
      page.on("pageerror", (error) => faults.push(error.message));
      context.on("request", (request) => {
        if (request.method() !== "GET" || !request.url().startsWith(`${baseURL}`)) faults.push(request.url());
      });
      await use(page);
      expect(faults).toEqual([]);
    },
  });
}

export const test = testIn(WITH_SWIFTSHADER);
export const testWithoutGpu = testIn(["--disable-gpu", "--disable-features=WebGPUService"]);

export async function open(page: Page, link = ""): Promise<void> {
  await page.goto(`./${link}`);
  await expect(page.locator("#count")).toBeEnabled();
}

/** Runs `script` at the start of every new worker, where it can make WebGPU misbehave. */
export async function inEveryWorker(page: Page, script: () => void): Promise<void> {
  const body = `(${script})();${readFileSync("dist/worker.js", "utf8")}`;
  await page.context().route("**/worker.js", (route) => route.fulfill({ body, contentType: "text/javascript" }));
}

/** The shaders sign off properly, but add one too many to each sum. */
export function miscount(): void {
  const create = GPUDevice.prototype.createShaderModule;
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    const code = descriptor.code.replace(
      "fn report_add_wide(index: u32, value: u32) {",
      "fn report_add_wide(index: u32, right: u32) { let value = right + min(right, 1u);",
    );
    return create.call(this, { ...descriptor, code });
  };
}

export function loseDevice(): void {
  const create = GPUDevice.prototype.createCommandEncoder;
  let submissions = 0;
  GPUDevice.prototype.createCommandEncoder = function (descriptor) {
    if (++submissions === 3) this.destroy();
    return create.call(this, descriptor);
  };
}

/** Headless Chromium never hides a tab, so this tells the page what a browser would. */
export async function setHidden(page: Page, hidden: boolean): Promise<void> {
  await page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

export async function startCount(page: Page, n: number, method = "", device?: "gpu" | "cpu"): Promise<void> {
  await page.selectOption("#count-size", `${n}`);
  await page.selectOption("#method", method);
  if (device) await page.selectOption("#device", device);
  await page.click("#count");
}

export function square(page: Page, name: string) {
  return page.getByRole("gridcell", { name: new RegExp(`^${name}(,|$)`) });
}

export async function chooseReports(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const file = ([name, content]: [string, string | Buffer]) => ({ name, mimeType: "", buffer: Buffer.from(content) });
  await page.setInputFiles("#reports", Object.entries(files).map(file));
}

/** The total and the unique count, as the page writes them. */
export function published(n: number): string[] {
  const line = readFileSync("../assets/published-counts.csv", "utf8").split("\n")[n] ?? "";
  return line
    .split(",", 3)
    .slice(1)
    .map((digits) => BigInt(digits).toLocaleString("en"));
}

/** Runs the native command, and throws unless it exits with 0. */
export function nqueens(...args: string[]): string {
  const [program = "", ...first] = process.env.NQUEENS ? [process.env.NQUEENS] : "cargo run -q --release --".split(" ");
  return execFileSync(program, [...first, ...args], { cwd: "..", encoding: "utf8" });
}
