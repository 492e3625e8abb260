import { isScriptPath } from "../../scripts/kinds.js";
import { clip } from "../../support/wording.js";
import { lineWindow } from "../../vfs/lines.js";
import { normalizePath } from "../../vfs/paths.js";
import { fileAt, type Reader } from "../../workspace/overlay.js";
import type { Run } from "../context.js";

const FRAME = /^ {4}at (?:[^\n(]*\()?(\/[^\n(]*):(\d+):\d+\)?$/m;
const MAX_CHARACTERS = 200;

/** A script's error with the text of its first frame's line, so that it can be edited without being read again. */
export async function withSourceLine(reader: Reader, { error = "", conceal }: Run): Promise<string> {
  const match = FRAME.exec(error);
  const [frame = "", path = "", number = ""] = match ?? [];
  const text = isScriptPath(path) && (await lineOf(reader, path, Number(number)).catch(() => undefined));
  if (!match || !text) return error;
  const end = match.index + frame.length;
  return `${error.slice(0, end)}\n      ${number} | ${clip(conceal(text).trim(), MAX_CHARACTERS)}${error.slice(end)}`;
}

async function lineOf(reader: Reader, path: string, first: number): Promise<string | undefined> {
  const bytes = await (await fileAt(reader, normalizePath(path)))?.content.bytes();
  return bytes && (await lineWindow(bytes, { first, count: 1 })).text();
}
