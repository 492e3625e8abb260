import { resolve } from "node:path";

export const { URL, URLSearchParams } = globalThis;

export function fileURLToPath(url: string | URL): string {
  const { protocol, pathname, href } = new URL(url);
  if (protocol !== "file:") throw new TypeError(`the URL must start with file:, got ${href}`);
  return decodeURIComponent(pathname);
}

export function pathToFileURL(path: string): URL {
  return new URL(`file://${resolve(path).replace(/[%?#\\]/g, encodeURIComponent)}`);
}
