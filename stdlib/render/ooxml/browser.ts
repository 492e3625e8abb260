// What @silurus/ooxml expects of a browser. Nothing here can reach a network, or a file that a document names.
import { readFile } from "node:fs/promises";
import { Canvas, createCanvas, DOMMatrix, DOMPoint, type Image, ImageData, loadImage, Path2D } from "@napi-rs/canvas";
import { imageKind } from "../../formats/image/kind.js";
import { loadSharp } from "../../formats/image/raster.js";

const OWN_FILES = new URL(".", import.meta.resolve("@silurus/ooxml")).href;
const PARSER = /^(docx|pptx|xlsx)_parser_bg\.wasm$/;
/** The longer side of an SVG picture whose size on the page is not given. */
const SVG_PIXELS = 1200;

async function fetchParser(url: string | URL): Promise<Response> {
  const name = String(url).replace(OWN_FILES, "");
  if (!PARSER.test(name)) throw new Error("nothing is fetched");
  return new Response(await readFile(new URL(name, OWN_FILES)), { headers: { "content-type": "application/wasm" } });
}

/** Runs one of the library's parsers, which it gives as a `data:` URL, in this thread. */
class Worker {
  constructor(url: string) {
    const { port1, port2 } = new MessageChannel();
    const source = decodeURIComponent(url.slice(url.indexOf(",") + 1));
    new Function("self", source.replaceAll("import.meta.url", JSON.stringify(OWN_FILES)))(port2);
    // biome-ignore lint/correctness/noConstructorReturn: a port has all that is used of a worker
    return Object.assign(port1, { terminate: () => port1.close() });
  }
}

async function createImageBitmap(
  source: Blob | Canvas | ImageData,
  { resizeWidth, resizeHeight }: { resizeWidth?: number; resizeHeight?: number } = {},
): Promise<Image | Canvas> {
  const picture = source instanceof Blob ? await decode(source, resizeWidth, resizeHeight) : source;
  const width = resizeWidth ?? Math.ceil((picture.width * (resizeHeight ?? picture.height)) / picture.height);
  const height = resizeHeight ?? Math.ceil((picture.height * width) / picture.width);
  const canvas = createCanvas(width, height);
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  if (picture instanceof ImageData) context.putImageData(picture, 0, 0);
  else context.drawImage(picture, 0, 0, width, height);
  return canvas;
}

/** An SVG goes to sharp, which follows its style sheets and none of its links. */
async function decode(blob: Blob, width?: number, height?: number): Promise<Image> {
  const bytes = Buffer.from(await blob.arrayBuffer());
  if (blob.type !== "image/svg+xml" && imageKind(bytes) !== "svg") return loadImage(bytes);
  const sharp = await loadSharp({ text: true });
  const side = Math.max(width ?? 0, height ?? 0) || SVG_PIXELS;
  return loadImage(await sharp(bytes).resize(side, side, { fit: "inside" }).png().toBuffer());
}

export function actAsBrowser(): void {
  const drawing = { OffscreenCanvas: Canvas, DOMMatrix, DOMPoint, ImageData, Path2D, createImageBitmap };
  Object.assign(globalThis, drawing, { Worker, fetch: fetchParser });
}
