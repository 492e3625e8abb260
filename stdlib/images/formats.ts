import { posix } from "node:path";
import type { Format } from "./api.js";

export const FORMATS = ["jpeg", "png", "webp", "avif", "tiff", "gif"] as const satisfies Format[];

const SPELLINGS: Readonly<Record<string, Format>> = { jpg: "jpeg", jpe: "jpeg", jfif: "jpeg", tif: "tiff" };

/** The format with this name or extension, if it can be written. */
export function formatNamed(name: string): Format | undefined {
  const word = name.toLowerCase();
  return FORMATS.find((format) => format === word || format === SPELLINGS[word]);
}

export function formatOfPath(path: string): Format | undefined {
  return formatNamed(posix.extname(path).slice(1));
}
