import type { Gpu } from "./protocol.ts";

/** Not every browser flags these as fallbacks. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render|\bwarp\b/i;

/** Names the adapter that the library will get, or says why there is none. */
export async function findGpu(): Promise<Gpu | string> {
  if (!isSecureContext) return "Browsers offer WebGPU only to pages from HTTPS or localhost.";
  if (!navigator.gpu) return "This browser has no WebGPU, or has it turned off.";
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return "This browser offers no GPU: WebGPU may be turned off, or blocked for this driver.";
  const { description, vendor, architecture, isFallbackAdapter } = adapter.info;
  const name = description || `${vendor} ${architecture}`.trim() || "Unnamed GPU";
  return { name, isSoftware: isFallbackAdapter || SOFTWARE.test(name) };
}

/** wgpu asks for every limit that it knows of, and an older browser would refuse the device over one that it does not. */
export function ignoreUnknownLimits(): void {
  const prototype = globalThis.GPUAdapter?.prototype;
  if (!prototype) return;
  const request = prototype.requestDevice;
  prototype.requestDevice = function (descriptor) {
    const known = Object.entries(descriptor?.requiredLimits ?? {}).filter(([name]) => name in this.limits);
    return request.call(this, { ...descriptor, requiredLimits: Object.fromEntries(known) });
  };
}
