import type { Metadata, Sharp, SharpOptions } from "sharp";
import { asBuffer } from "../../../src/support/bytes.js";
import { damaged } from "../damage.js";
import { unescapeXml } from "../xml/escape.js";
import { imageKind } from "./kind.js";
import { loadSharp, requireGlyphs } from "./raster.js";

/** A file of the tree. `path` is only for messages. */
export interface TreeFile {
  path: string;
  bytes: Uint8Array;
}

export interface OpenImage {
  /** Upright: the EXIF orientation is applied. */
  image: Sharp;
  metadata: Metadata;
  /** Of one frame, upright. */
  width: number;
  height: number;
  /** What will be missing from it, for the model. */
  notes: string[];
}

/** sharp's own default, 16,383 squared, which is above a phone's 200 megapixels. All frames count. */
export const MAX_PIXELS = 0x3fff ** 2;

export function requireSize(what: string, width: number, height: number): void {
  if (width * height <= MAX_PIXELS) return;
  const limit = `${Math.floor(MAX_PIXELS / 1e6)} megapixels`;
  throw new RangeError(
    `${what} is too large: ${Math.round(width)} × ${Math.round(height)} pixels is over the limit of ${limit}. Use a smaller size.`,
  );
}

/** Why a file that sharp couldn't decode is unreadable. */
function unreadableImage({ path, bytes }: TreeFile, cause: unknown): Error {
  const kind = imageKind(bytes);
  if (bytes.length === 0) return damaged(path, "it is empty");
  if (kind === "heic" || kind === "bmp") {
    return new Error(`${path} is a ${kind.toUpperCase()} image, which can't be read here. Ask for it as JPEG or PNG.`);
  }
  if (!kind) {
    return new Error(
      `${path} is not a PNG, JPEG, GIF, WebP, TIFF, AVIF or SVG image. Use the describe tool to see what it is.`,
    );
  }
  const [reason = ""] = (cause as Error).message.replace(/^Input buffer (has corrupt header: )?/, "").split("\n");
  return damaged(path, new Error(reason.replace(/\.$/, "") || "its header is corrupt", { cause }));
}

/** What an SVG asks for and won't get: outside files, and characters that no font has. */
export async function svgNotes({ path, bytes }: TreeFile): Promise<string[]> {
  if (imageKind(bytes) !== "svg") return [];
  const source = asBuffer(bytes).toString();
  const [, link] = /<(?:image|use|feImage)\b[^<>]*?href=["'](?!data:|#)([^"'<>]{1,200})/.exec(source) ?? [];
  const notes = link ? [`${path} refers to ${link}, which is not drawn. Embed it as a data: URL.`] : [];
  const texts = Array.from(source.matchAll(/<(?:text|tspan|textPath)\b[^<>]*>([^<]+)/g), ([, text]) => text);
  await requireGlyphs(unescapeXml(texts.join(" "))).catch((error: Error) => notes.push(`${path}: ${error.message}`));
  return notes;
}

/** Reads an image's header. For engines only. */
export async function openImage(file: TreeFile, options: SharpOptions = {}): Promise<OpenImage> {
  const kind = imageKind(file.bytes);
  if (kind === undefined || kind === "heic") throw unreadableImage(file, undefined);
  const sharp = await loadSharp({ text: kind === "svg" });
  // Cameras write JPEGs that draw a warning and decode well. The size is checked below, to give it in the message.
  const image = sharp(asBuffer(file.bytes), { failOn: "error", limitInputPixels: false, autoOrient: true, ...options });
  const metadata = await image.metadata().catch((cause) => Promise.reject(unreadableImage(file, cause)));
  requireSize(file.path, metadata.width, metadata.height);
  const { width, height } = metadata.autoOrient;
  return { image, metadata, width, height: metadata.pageHeight ?? height, notes: await svgNotes(file) };
}

/** The result of work on an image whose header was sound, blaming the file if its pixels turn out not to be. */
export async function decoding<Result>(file: TreeFile, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    await requireDecodable(file);
    throw error;
  }
}

/** Decodes every pixel of every frame that is shown with the first. */
export async function requireDecodable(file: TreeFile): Promise<OpenImage> {
  const opened = await openImage(file, { animated: /^(gif|webp)$/.test(imageKind(file.bytes) ?? "") });
  const speck = opened.image.clone().resize(8, 8, { fit: "fill" }).raw();
  await speck.toBuffer().catch((cause) => Promise.reject(unreadableImage(file, cause)));
  return opened;
}

/**
 * An image as a document can hold it: upright, no more than `side` pixels either way, and a JPEG if it was one, or else
 * a PNG. An SVG is drawn at that size.
 */
export function embeddable(file: TreeFile, { image, metadata }: OpenImage, side: number): Promise<Buffer> {
  const fitted = image.resize(side, side, { fit: "inside", withoutEnlargement: metadata.format !== "svg" });
  return decoding(file, (metadata.format === "jpeg" ? fitted.jpeg({ quality: 90 }) : fitted.png()).toBuffer());
}
