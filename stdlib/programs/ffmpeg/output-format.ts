import { posix } from "node:path";
import { shown } from "../../../src/support/arguments.js";

/** The format that an output's extension asks for. Only this, never the path, reaches ffmpeg. */
export function outputFormat<Format extends string>(path: string, formats: readonly Format[]): Format {
  const extension = posix.extname(path).slice(1).toLowerCase();
  const format = formats.find((each) => each === extension);
  if (format !== undefined) return format;
  const listed = formats.map((each) => (each ? `.${each}` : "nothing (for a folder)")).join(", ");
  throw new TypeError(`the output must end in one of ${listed}, got ${shown(path)}.`);
}
