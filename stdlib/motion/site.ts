import { posix } from "node:path";
import { unescape as unescapePath } from "node:querystring";
import type { Route } from "playwright-core";
import { FONT_FAMILY } from "../formats/fonts/files.js";
import { imageKind } from "../formats/image/kind.js";
import type { Files } from "./binding.js";

/** A name that can never exist. */
const ORIGIN = "https://scene.invalid";
const POLICY = [
  "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'",
  ...["frame-src", "worker-src", "media-src", "object-src", "form-action"].map((kind) => `${kind} 'none'`),
  "sandbox allow-scripts allow-same-origin",
].join("; ");
const PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><style>
  html, body, #root { margin: 0; width: 100%; height: 100%; overflow: hidden }
  #root { position: relative }
  body { font-family: ${FONT_FAMILY}, sans-serif }
  * { caret-color: transparent !important }
</style><div id="root"></div>`;
/** The browser tells other kinds by their content. */
const TYPES: Readonly<Record<string, string>> = { ".css": "text/css", ".svg": "image/svg+xml" };

/** All that a scene can load: the tree's files, each at its own path. */
export class SceneSite {
  /** Paths that were asked for, and have not been read from the tree yet. */
  readonly needs = new Set<string>();
  readonly warnings = new Set<string>();
  /** The page is at the scene's path, so that relative addresses start from there. */
  readonly url: string;
  readonly #files: Files;
  #opened = false;

  constructor(scene: string, files: Files) {
    this.url = ORIGIN + scene.split("/").map(encodeURIComponent).join("/");
    this.#files = files;
  }

  refuse(address: string): void {
    const reason = address.startsWith(ORIGIN)
      ? "can't hold frames, workers, video or sound"
      : "loads only the tree's files";
    this.warnings.add(`${address.replace(ORIGIN, "").slice(0, 200)} was not loaded: a scene ${reason}.`);
  }

  async answer(route: Route): Promise<void> {
    const request = route.request();
    if (!this.#opened) {
      this.#opened = true;
      return route.fulfill({ contentType: "text/html", headers: { "content-security-policy": POLICY }, body: PAGE });
    }
    const url = new URL(request.url());
    if (url.origin !== ORIGIN || request.isNavigationRequest()) {
      this.refuse(url.href);
      // With no content, a page that tried to leave stays as it is.
      return route.fulfill({ status: 204 });
    }
    const path = posix.normalize(unescapePath(url.pathname));
    const bytes = this.#files.get(path);
    if (bytes === undefined) this.needs.add(path);
    if (bytes === null) this.warnings.add(`${path.slice(0, 200)} was not loaded: there is no such file.`);
    if (!bytes) return route.fulfill({ status: 404 });
    const contentType = TYPES[posix.extname(path).toLowerCase()] ?? "application/octet-stream";
    return route.fulfill({ contentType, body: await this.#motionless(path, Buffer.from(bytes)) });
  }

  /** The browser would play an animated image by the real clock. */
  async #motionless(path: string, bytes: Buffer): Promise<Buffer> {
    const kind = imageKind(bytes);
    const isApng = kind === "png" && bytes.subarray(0, bytes.indexOf("IDAT")).includes("acTL");
    if (kind !== "gif" && kind !== "webp" && !isApng) return bytes;
    const { image, metadata } = await (await import("../formats/image/open.js")).openImage({ path, bytes });
    if (!isApng && (metadata.pages ?? 1) === 1) return bytes;
    this.warnings.add(`${path} is animated, and only its first frame is shown.`);
    return image.png().toBuffer();
  }
}
