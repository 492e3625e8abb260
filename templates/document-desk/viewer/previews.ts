// What the page shows of each kind of file. A file's own HTML or SVG never reaches the page as markup.
import type { WorkingEnvironment } from "foundry-workbench";
import { ENCODINGS } from "../scripts/lib/options.js";

const MAX_TEXT_LENGTH = 50_000;
const ROWS_A_PAGE = 100;
const WORKBOOK = /\.(xls[xmb]?|xlt[xm]|ods)$/;
const DELIMITED = /\.[ct]sv$/;
const PAGED = /\.(pdf|do[ct][xm]?|rtf|p(pt|ps|ot)[xm]?|od[tp]|svg|png|jpe?g|jfif|gif|webp|tiff?|avif)$/;
const MAIL = /\.(eml|msg)$/;
const ARCHIVE = /\.(zip|tar|tgz|gz)$/;
/** The library never guesses an encoding. This is how it asks for one. */
const NEEDS_ENCODING = /Give the encoding option|needs encoding|unknown encoding/;
const ALPHABETS = { ...ENCODINGS, "utf-16le": "Unicode (UTF-16)" };
const ELSEWHERE = "Download it to open it in another program.";

/** A file in an environment of its own. `run` runs one of the viewer's scripts, once for the same arguments. */
export interface Shown {
  env: WorkingEnvironment;
  path: string;
  bytes: Uint8Array;
  run<Result>(script: string, args: object): Promise<Result>;
}

/** A page of a document, or of a sheet's rows. `isDrawn` asks for a picture of a sheet in place of its values. */
export interface Place {
  page: number;
  sheet: number;
  isDrawn: boolean;
  /** What the person said that the file's text is in. */
  encoding: string | undefined;
}

export interface Preview {
  note?: string | undefined;
  picture?: string;
  text?: string;
  grid?: { rows: unknown[][]; firstRow: number };
  sheets?: string[] | undefined;
  pages?: number;
  isWorkbook?: boolean;
  /** For a file that doesn't say its encoding: those to choose from, and the one in use. */
  alphabets?: { names: Record<string, string>; chosen: string | undefined };
}

export async function previewOf(file: Shown, place: Place): Promise<Preview> {
  const alphabets = { names: ALPHABETS, chosen: place.encoding };
  try {
    return { ...(await byKind(file, place)), ...(place.encoding && { alphabets }) };
  } catch (error) {
    const { message } = error as Error;
    if (!NEEDS_ENCODING.test(message))
      return { note: whyNotShown(message), isWorkbook: WORKBOOK.test(file.path) && place.isDrawn };
    const why = place.encoding
      ? "This file is not in that alphabet."
      : "This file doesn't say which alphabet it is in.";
    return { note: `${why} Choose one above.`, alphabets };
  }
}

async function byKind(file: Shown, place: Place): Promise<Preview> {
  const { path, bytes } = file;
  const start = Buffer.from(bytes.subarray(0, 12)).toString("latin1");
  const isWorkbook = WORKBOOK.test(path);
  if (/^BM.{4}\0{4}/s.test(start)) return { picture: dataUrl("bmp", bytes) };
  if (/^.{4}ftyp(hei|hev)/s.test(start) || /\.hei[cf]$/.test(path))
    return { note: "This is a HEIC photo, which the desk can't read. Export it as JPEG, and upload that." };
  if (isWorkbook && place.isDrawn) {
    const { sheets } = hasDrawnSheets(path) ? await grid(file, { ...place, page: 1 }) : {};
    return { ...(await drawn(file, place)), sheets, isWorkbook };
  }
  if (isWorkbook) return { ...(await grid(file, place)), isWorkbook };
  if (DELIMITED.test(path)) return grid(file, place).catch(otherwise(() => written(file, place)));
  if (MAIL.test(path)) return cut(await file.run<string>("mail", { path }));
  if (ARCHIVE.test(path)) return listed(file);
  if (PAGED.test(path) || start.startsWith("%PDF")) return drawn(file, place);
  const unknown = { note: `The desk can't show this kind of file. ${ELSEWHERE}` };
  return written(file, place).catch(otherwise(() => drawn(file, place).catch(() => unknown)));
}

/** Another way to show a file, unless all that the first lacked is an encoding. */
function otherwise(show: () => Promise<Preview>): (error: Error) => Promise<Preview> {
  return (error) => (NEEDS_ENCODING.test(error.message) ? Promise.reject(error) : show());
}

function whyNotShown(message: string): string {
  if (/password|encrypted/.test(message))
    return "This file is locked with a password. To see it here, save a copy without one and upload that.";
  if (/LibreOffice/.test(message)) return `The desk needs LibreOffice to show this kind of file. ${ELSEWHERE}`;
  if (/limit|too large/.test(message)) return `This file is too large to show here. ${ELSEWHERE}`;
  return `This file is damaged, or is not what its name says. ${ELSEWHERE}`;
}

/** Older workbooks are drawn as they would print, with all their sheets in one run of pages. */
function hasDrawnSheets(path: string): boolean {
  return /\.xl[st][xm]$/.test(path);
}

function dataUrl(format: string, bytes: Uint8Array): string {
  return `data:image/${format};base64,${Buffer.from(bytes).toString("base64")}`;
}

async function drawn({ env, path, run }: Shown, { page, sheet }: Place): Promise<Preview> {
  const args = { path, page, sheet: hasDrawnSheets(path) ? sheet : undefined };
  const { png, note, ...rest } = await run<Preview & { png: string }>("draw", args);
  const picture = dataUrl("png", await env.fs.readBytes(png));
  return { ...rest, picture, note: note && "Some of this may not be drawn as it is. Download the file to be sure." };
}

async function grid({ env, path, run }: Shown, { page, sheet, encoding }: Place): Promise<Preview> {
  const args = { path, sheet, encoding, rowsAPage: ROWS_A_PAGE, raw: DELIMITED.test(path) };
  const { dir, pages, sheets, note } = await run<{ dir: string; pages: number; sheets: string[]; note?: string }>(
    "grid",
    args,
  );
  const rows = JSON.parse(await env.fs.readFile(`${dir}/${page}.json`));
  return { grid: { rows, firstRow: (page - 1) * ROWS_A_PAGE + 1 }, sheets, pages, note };
}

async function listed({ path, run }: Shown): Promise<Preview> {
  const { names, isLocked } = await run<{ names: string[]; isLocked: boolean }>("entries", { path });
  const count = `An archive of ${names.length} ${names.length === 1 ? "file" : "files"}`;
  return { ...cut(names.join("\n")), note: `${count}${isLocked ? ", locked with a password" : ""}.` };
}

async function written({ env, path }: Shown, { encoding }: Place): Promise<Preview> {
  return cut(await env.fs.readFile(path, { encoding }));
}

function cut(text: string): Preview {
  const note = text.length > MAX_TEXT_LENGTH ? "This is the start. Download the file for the rest." : undefined;
  return { text: text.slice(0, MAX_TEXT_LENGTH), note };
}
