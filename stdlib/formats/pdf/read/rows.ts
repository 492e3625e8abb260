import { CJK, RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import { apart, type Phrase, sameLine } from "./phrases.js";
import { isFigure } from "./reading-order.js";

/** A line of text, or the cells of a table's row. A wrapped cell is one phrase, placed at its first line. */
export type TextRow = Phrase[];

/** More lines than this beside something else are a column of the page, not a cell. */
const CELL_LINES = 8;
/** In ems, from one baseline to the next. */
const CELL_LEADING = 1.5;
const PARAGRAPH_LEADING = 1.9;
/** A line that wrapped is at least this long, in bytes so that CJK counts for more, and near its paragraph's longest. */
const FULL_LINE = { bytes: 25, share: 0.8 };
const MARKER = /^(?:[^\p{L}\p{N}\p{Sc}]|o|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)])$/u;

function spanning(one: Phrase, other: Phrase): Phrase {
  return { ...one, start: Math.min(one.start, other.start), end: Math.max(one.end, other.end) };
}

/** What stood between two lines before they were wrapped. */
export function seam(line: string, next: string): string {
  return /\S[-–—]$/.test(line) || (CJK.test(line.at(-1) ?? "") && !/\p{sc=Hangul}/u.test(next)) ? "" : " ";
}

function wrapped(first: Phrase, next: Phrase): Phrase {
  return { ...spanning(first, next), text: first.text + seam(first.text, next.text) + next.text };
}

/** When text starts again higher up and to the right, the lines just before it were one wrapped cell. */
function reopenCell(rows: TextRow[], phrase: Phrase): boolean {
  const isLine = (back: number): boolean => {
    const [[line, other] = [], below] = [rows.at(-1 - back), back > 0 ? rows.at(-back)?.[0] : undefined];
    if (!line || other || line.end >= phrase.start) return false;
    // A cell that is centred beside a taller one starts below that one's first line.
    return (
      line.baseline > phrase.baseline - 0.8 * phrase.size ||
      (!!below && continuesCell(line, below) && line.size === below.size)
    );
  };
  let count = 0;
  while (count <= CELL_LINES && isLine(count)) count++;
  if (count === 0 || count > CELL_LINES) return false;
  const lines = rows.slice(-count).flat();
  if (phrase.baseline < (lines[0] as Phrase).baseline - CELL_LINES * phrase.size || lines.every(isFigure)) return false;
  rows.splice(-count, count, [lines.reduce(wrapped), phrase]);
  return true;
}

function continuesCell(last: Phrase, phrase: Phrase): boolean {
  const drop = (phrase.baseline - last.baseline) / phrase.size;
  return drop > 0 && drop <= CELL_LEADING && apart(last, phrase) < 0 && !(isFigure(last) && isFigure(phrase));
}

/** Puts a phrase in the last row, if it belongs there. `last` is the phrase before it. */
function extendRow(rows: TextRow[], last: Phrase, phrase: Phrase): boolean {
  const row = rows.at(-1) as TextRow;
  const [cell, before] = [row.at(-1) as Phrase, row.at(-2)];
  const drop = (phrase.baseline - last.baseline) / phrase.size;
  // Cells that are centred on their row have baselines up to half their height apart.
  const besideCell = phrase.start > cell.end && drop < 1 && drop > -CELL_LINES * CELL_LEADING;
  if (!before && sameLine(cell, phrase) && MARKER.test(cell.text) && !isFigure(phrase)) {
    row[0] = { ...phrase, start: cell.start, text: `${cell.text} ${phrase.text}` };
  } else if (sameLine(cell, phrase) || (besideCell && (before || drop > 0))) row.push(phrase);
  else if (before && phrase.start > before.end && continuesCell(last, phrase))
    row[row.length - 1] = wrapped(cell, phrase);
  else return drop < 0 && reopenCell(rows, phrase);
  return true;
}

export function rowsOf(phrases: readonly Phrase[]): TextRow[] {
  const rows: TextRow[] = [];
  for (const [at, phrase] of phrases.entries()) {
    const last = phrases[at - 1];
    if (last?.direction !== phrase.direction || !extendRow(rows, last, phrase)) rows.push([phrase]);
  }
  return rows;
}

/** Cells with tabs between them, and an extra tab for each empty one, so that a value stays under its header. */
function tableLines(table: readonly TextRow[]): string[] {
  const rightToLeft = table.some((row) => row.some(({ text }) => RIGHT_TO_LEFT.test(text)));
  if (rightToLeft) return table.map((row) => row.map(({ text }) => text).join("\t"));
  const rows = table.map((row) => row.toSorted((one, other) => one.start - other.start));
  const widest = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const columns = rows
    .filter((row) => row.length === widest)
    .reduce((merged, row) => merged.map((column, at) => spanning(column, row[at] as Phrase)));
  return rows.map((row) => {
    const cells: string[] = [];
    for (const [index, cell] of row.entries()) {
      const distance = (at: number): number => Math.max(0, apart(columns[at] as Phrase, cell));
      let at = cells.length;
      while (at < widest - (row.length - index) && distance(at + 1) < distance(at)) at++;
      cells[at] = cell.text;
    }
    return cells.join("\t");
  });
}

/** One line for each row, and a blank one between paragraphs. */
export function textOfRows(rows: readonly TextRow[]): string {
  const lines: string[] = [];
  for (let at = 0; at < rows.length; ) {
    const [first, above] = [rows[at]?.[0] as Phrase, rows[at - 1]?.[0]];
    let end = at + 1;
    while ((rows[at] as TextRow).length > 1 && (rows[end]?.length ?? 0) > 1) end++;
    const drop = above ? (first.baseline - above.baseline) / Math.min(first.size, above.size) : 1;
    if (drop > PARAGRAPH_LEADING || drop < 0) lines.push("");
    lines.push(tableLines(rows.slice(at, end)).join("\n"));
    at = end;
  }
  return lines.join("\n");
}

/** A page's text with each paragraph on one line, so that a search finds a phrase that wraps. */
export function paragraphsOnOneLine(text: string): string {
  const paragraphs = text.split("\n\n").map((paragraph) => {
    const lines = paragraph.split("\n");
    const longest = lines.reduce((most, line) => Math.max(most, Buffer.byteLength(line)), FULL_LINE.bytes);
    return lines.map((line, index) => {
      const next = lines[index + 1];
      if (next === undefined) return line;
      const word = /^\S{0,20}/.exec(next)?.[0] ?? "";
      const full = Buffer.byteLength(line) + word.length >= FULL_LINE.share * longest && !/[.!?。]$/.test(line);
      return line + (full && !(line + next).includes("\t") && !MARKER.test(word) ? seam(line, next) : "\n");
    });
  });
  return paragraphs.map((lines) => lines.join("")).join("\n");
}
