// A user agent names its browser's ancestors too, so the order of these lists matters.

const BROWSERS = { Edge: "Edg", Opera: "OPR", Firefox: "Firefox", Chrome: "Chrome", Safari: "Version" };
const SYSTEMS = {
  Android: /Android/,
  iOS: /iPhone|iPad/,
  ChromeOS: /CrOS/,
  macOS: /Mac/,
  Windows: /Win/,
  Linux: /Linux/,
};

export function browserName(): string {
  for (const [name, token] of Object.entries(BROWSERS)) {
    const version = navigator.userAgent.match(`${token}/(\\d+)`)?.[1];
    if (version) return `${name} ${version}`;
  }
  return "Unknown browser";
}

export function systemName(): string {
  return Object.entries(SYSTEMS).find(([, pattern]) => pattern.test(navigator.userAgent))?.[0] ?? "Unknown system";
}
