import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";

test("the whole page is under 1.5 MB, compressed", () => {
  const sizes = readdirSync("dist").map((file) => gzipSync(readFileSync(`dist/${file}`)).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1_500_000);
});
