// The worker: answers the page's calls with the library.

import init, * as library from "../generated/nqueens_web.js";
import { findGpu, ignoreUnknownLimits } from "./find-gpu.ts";
import type { Calls, Failure, Question, Reply } from "./protocol.ts";

/** The library refuses a far smaller report, so more is never read into memory. */
const MOST_REPORT_BYTES = 1 << 23;

const { parse, stringify } = JSON;
const ready = init({ module_or_path: new URL("nqueens_web_bg.wasm", import.meta.url) });
// Each call reports a failure to load.
ready.catch(() => {});
const reply = (message: Reply) => postMessage(message);
ignoreUnknownLimits();
let study: library.Study;

type Answering<T> = T | Promise<T>;
const calls: { [Name in keyof Calls]: (...args: Parameters<Calls[Name]>) => Answering<ReturnType<Calls[Name]>> } = {
  catalog: () => parse(library.catalog()),
  findGpu: () => findGpu().catch((error) => `This browser's WebGPU failed (${error}).`),
  readLink: (n, queens, blocked) => parse(library.readLink(n, queens, blocked)),
  checkText: (text) => parse(library.checkText(text)),
  study(board) {
    study?.free();
    study = new library.Study(stringify(board));
  },
  advance: () => parse(study.advance()),
  nextSolution() {
    const columns = study.nextSolution();
    return columns && [...columns];
  },
  forecast: (n, request) => library.forecast(n, stringify(request)),
  count: async (n, request) =>
    parse(await library.count(n, stringify(request), (progress: string) => reply({ progress: parse(progress) }))),
  verify: async (n, request) => parse(await library.verify(n, stringify(request))),
  bench: async (request, browser, system) => parse(await library.bench(stringify(request), browser, system)),
  async readReport(file) {
    const content = await file.slice(0, MOST_REPORT_BYTES).arrayBuffer();
    return parse(library.readReport(file.name, new Uint8Array(content)));
  },
  writeReport: (result) => library.writeReport(stringify(result)),
};

addEventListener("message", async ({ data: { id, name, args } }: MessageEvent<Question>) => {
  try {
    await ready;
    reply({ id, answer: await Reflect.apply(calls[name], undefined, args) });
  } catch (thrown) {
    const { kind = "crash", message = String(thrown), command } = thrown as Partial<Failure>;
    reply({ id, failure: { kind, message, command } });
  }
});

// The page hears of errors, but not of rejections, and would wait for ever on a task that died in one.
addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
