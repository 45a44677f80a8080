import { defineConfig } from "@playwright/test";

const origin = "http://127.0.0.1:8437";

export default defineConfig({
  projects: ["tests", "bench"].map((name) => ({ name, testDir: name })),
  workers: 1,
  reporter: "list",
  // Only against a hang: SwiftShader can take minutes to compile on a busy machine.
  timeout: 1_200_000,
  expect: { timeout: 60_000 },
  // From a sub-path, as on GitHub Pages.
  use: {
    baseURL: `${origin}/dist/`,
    actionTimeout: 60_000,
    // This channel drives a Firefox as it is released. Playwright 1.65 asks more of it than Firefox 153 can do.
    ...(process.env.FIREFOX && { browserName: "firefox", channel: "moz-firefox" }),
  },
  webServer: {
    command: `esbuild --log-level=error --servedir=. --serve=${new URL(origin).host}`,
    url: `${origin}/dist/`,
  },
});
