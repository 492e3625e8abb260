import type { Sharp } from "sharp";
import type { Format } from "./api.js";
import { FORMATS, formatNamed, formatOfPath } from "./formats.js";

/** A file to write, and what to tell the model about it. */
export interface WrittenImage {
  bytes: Uint8Array;
  notes: string[];
}

export function imageFormatFor(output: string, asked?: string): Format {
  const format = asked === undefined ? formatOfPath(output) : formatNamed(asked);
  if (format) return format;
  const extensions = FORMATS.map((name) => `.${name}`).join(", ");
  throw new Error(`${output} doesn't name a format that can be written. End it with one of: ${extensions}.`);
}

/** The image as a file. JPEG has no transparency, and would show it as black. */
export function encodeImage(image: Sharp, format: Format, quality?: number): Promise<Buffer> {
  if (format === "jpeg") image.flatten({ background: "white" });
  // To sharp, a PNG's quality means fewer colours, and a TIFF is lossy unless it is told otherwise.
  if (format === "png" || format === "gif") return image.toFormat(format).toBuffer();
  if (quality !== undefined) return image.toFormat(format, { quality }).toBuffer();
  return (
    format === "tiff"
      ? image.tiff({ compression: "lzw" })
      : image.toFormat(format, { quality: format === "avif" ? 60 : 85 })
  ).toBuffer();
}
