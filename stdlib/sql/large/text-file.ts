// Reads and copies a text file that is too large to hold.
import { createReadStream } from "node:fs";
import { open, stat, writeFile } from "node:fs/promises";
import { shown } from "../../../src/support/arguments.js";
import { decodePieces } from "../../../src/support/text.js";
import { withoutTextFormula } from "../../formats/csv/csv.js";
import { csvLine } from "../../formats/csv/csv-text.js";
import { type Dialect, scanRows } from "../../formats/csv/scan.js";
import type { FileCopy } from "../job.js";

/** The rows of so much die young, which makes them cheap to collect. */
const PIECE_BYTES = 64 * 1024;
/** DuckDB's own limit is near this. */
export const MAX_ROW_BYTES = 2_000_000;

let copies = 0;

export async function bytesAt(file: string, position: number, length: number): Promise<Buffer> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

function piecesOf({ path, file }: FileCopy, encoding?: string): AsyncIterable<string> {
  return decodePieces(createReadStream(file, { highWaterMark: PIECE_BYTES }), { path, encoding });
}

async function copyOf(source: FileCopy, pieces: AsyncIterable<string>): Promise<FileCopy> {
  const file = `${source.file}-${copies++}`;
  await writeFile(file, pieces);
  return { path: source.path, file, size: (await stat(file)).size };
}

/** The file itself, or a copy if it is in another encoding. `keepsMark` is for a reader that skips UTF-8's own. */
export async function asUtf8(source: FileCopy, encoding: string | undefined, keepsMark = false): Promise<FileCopy> {
  const start = (await bytesAt(source.file, 0, 3)).toString("latin1");
  const isMarked = /^(\xff\xfe|\xfe\xff)/.test(start) || (start === "\xef\xbb\xbf" && !keepsMark);
  return isMarked || !/^utf-?8$/i.test(encoding ?? "utf8") ? copyOf(source, piecesOf(source, encoding)) : source;
}

/** The rows that surely end within a text that was cut anywhere, and the length of the text that they take. */
export function wholeRows(text: string, dialect: Dialect): { rows: string[][]; length: number } {
  const isWrapped = text.includes('="');
  for (let end = text.length; ; ) {
    const length = end === 0 ? 0 : text.lastIndexOf("\n", end - 1) + 1;
    const rows: string[][] = [];
    end = scanRows(text.slice(0, length), dialect, (cells) =>
      rows.push(isWrapped ? cells.map(withoutTextFormula) : cells),
    );
    if (end === -1) return { rows, length };
  }
}

export const withFeeds = (text: string): string => (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);

/** All of a file's rows, some at a time, as `read` finds them. An empty row has no cells. */
export async function* rowsIn(source: FileCopy, dialect: Dialect): AsyncIterable<string[][]> {
  let [rest, count] = ["", 0];
  const unclosed = (text: string): Error =>
    new SyntaxError(
      `${source.path} is damaged: row ${count + 1} has a quoted cell that is not closed properly, or is over 2 MB: ${shown(text.slice(0, 200))}. A quote inside a quoted cell must be doubled.`,
    );
  for await (const piece of piecesOf(source)) {
    // A carriage return at the end may be half of a line end.
    const held = piece.endsWith("\r") ? "\r" : "";
    const text = withFeeds(rest + piece.slice(0, piece.length - held.length));
    const { rows, length } = wholeRows(text, dialect);
    yield rows;
    count += rows.length;
    rest = text.slice(length) + held;
    if (rest.length > MAX_ROW_BYTES) throw unclosed(rest);
  }
  const last = `${withFeeds(rest).replace("\x1a", "")}\n`;
  const { rows, length } = wholeRows(last, dialect);
  yield rows;
  count += rows.length;
  if (length < last.length) throw unclosed(last.slice(length));
}

/**
 * A copy that has only the records, in the one dialect that DuckDB reads as we do: with one kind of line end, no padding,
 * and every quote escaped. `isDropped` is given each row's number, from 1.
 */
export function plainCopy(
  source: FileCopy,
  { dialect, isDropped, width }: { dialect: Dialect; isDropped(line: number): boolean; width: number },
): Promise<FileCopy> {
  let count = 0;
  const lineOf = (cells: string[]): string => {
    if (isDropped(++count) || cells.length === 0) return "";
    if (cells.length > width && cells.slice(width).some((cell) => cell.trim() !== "")) {
      throw new RangeError(
        `${source.path}: row ${count} has ${cells.length} cells, and the table has ${width} columns: ${shown(cells.join(dialect.delimiter))}. A cell that has the separator in it must be quoted.`,
      );
    }
    cells.length = width;
    return `${csvLine(
      Array.from(cells, (cell) => cell ?? ""),
      ",",
    )}\n`;
  };
  async function* lines(): AsyncIterable<string> {
    for await (const rows of rowsIn(source, dialect)) yield rows.map(lineOf).join("");
  }
  return copyOf(source, lines());
}
