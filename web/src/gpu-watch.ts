// A browser's WebGPU can refuse, vanish or fall silent. wgpu passes the first two on as dumps of JavaScript values,
// and waits for ever on the third, so the worker watches the three calls that it awaits.

const SECONDS_FOR_AN_ADAPTER = 10;
const SECONDS_FOR_A_DEVICE = 30;
/** A read may wait for shaders to be compiled, which can take minutes on a software adapter. */
const SECONDS_FOR_A_READ = 300;

/** `onTrouble` hears the cause in plain words, and whether the call that met it will ever end. */
export function watchGpu(onTrouble: (cause: string, isStuck: boolean) => void): void {
  if (!globalThis.GPUAdapter) return;

  async function within<T>(seconds: number, answer: Promise<T>): Promise<T> {
    // Ticks, unlike a deadline, stand still while the tab is frozen or the computer sleeps.
    let ticks = 0;
    const timer = setInterval(() => {
      if (++ticks === seconds) onTrouble(`The GPU gave no answer in ${seconds} seconds`, true);
    }, 1000);
    try {
      return await answer;
    } finally {
      clearInterval(timer);
    }
  }

  const { requestAdapter } = GPU.prototype;
  GPU.prototype.requestAdapter = function (options) {
    return within(SECONDS_FOR_AN_ADAPTER, requestAdapter.call(this, options));
  };

  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    try {
      const device = await within(SECONDS_FOR_A_DEVICE, requestDevice.call(this, descriptor));
      device.lost.then(({ message }) => onTrouble(withCause("The browser lost the GPU", message), false));
      return device;
    } catch (thrown) {
      onTrouble(withCause("The browser refused to open the GPU", (thrown as Error).message ?? `${thrown}`), false);
      throw thrown;
    }
  };

  const { mapAsync } = GPUBuffer.prototype;
  let reads = 0;
  GPUBuffer.prototype.mapAsync = function (...args) {
    // The first comes before any shader.
    return within(reads++ ? SECONDS_FOR_A_READ : SECONDS_FOR_A_DEVICE, mapAsync.apply(this, args));
  };
}

function withCause(sentence: string, cause: string): string {
  const [firstLine] = cause.trim().split("\n");
  return firstLine ? `${sentence}: ${firstLine}` : sentence;
}
