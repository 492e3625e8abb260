import { shown } from "../../../src/support/arguments.js";
import { damaged } from "../damage.js";
import type { Package } from "../opc/package.js";
import { XmlScanner } from "../xml/scanner.js";
import { type Area, addressOf, keyOf, MAX_COLUMNS, MAX_ROWS, type Position } from "./address.js";
import { type Attachments, attachmentsOf } from "./attachments.js";
import { OdsStyles } from "./ods-styles.js";
import { markedRuns } from "./seen.js";
import { DateValue, dateFromIso, ErrorValue, offsetInFormat, timeOf, type Value, withOffset } from "./values.js";
import {
  cannotUnlock,
  checkSize,
  emptySheet,
  type RunStyle,
  type Sheet,
  type Workbook,
  workbookOf,
} from "./workbook.js";

/** As many as a cell can hold. */
const MAX_SPACES = 32_767;
/** A repeat of a formula, a merge, a link, a comment or marked text takes the memory of about this many plain cells. */
const EXTRA_CELLS = 50;

/** How many times a cell, row or space stands. A wrong count would move all that follows. */
function repeatsOf(count = "1"): number {
  if (/^\d+$/.test(count)) return Number(count);
  throw new Error(`something is repeated ${shown(count)} times`);
}

type Run = RunStyle & { text: string };

/** What the reading of one sheet adds to. */
interface Reading {
  sheet: Sheet;
  styles: OdsStyles;
  /** Each column's default style, up to the last that has one. */
  columnStyles: number[];
  links: NonNullable<Attachments["links"]>;
  comments: NonNullable<Attachments["comments"]>;
  unread: Record<string, number>;
  /** Adds to the cells of the file, which has a limit. */
  count(cells: number): void;
}

/** From the tag of a cell or a comment: its paragraphs. What else it holds goes to `reading`. */
function readParagraphs(tag: XmlScanner, reading: Reading, cell: Position): Run[] {
  const pieces: Run[] = [];
  /** The styles of the paragraph and the spans that are open. */
  const open: RunStyle[] = [];
  let [length, paragraphs] = [0, 0];
  const add = (text: string): void => {
    length += text.length;
    if (text !== "") pieces.push({ ...open.at(-1), text });
  };
  const element = tag.name;
  for (const hasContent = !tag.empty; hasContent && tag.next() && !tag.closes(element); ) {
    if (open.length > 0) add(tag.textBefore());
    if (tag.opens("p")) {
      if (paragraphs++ > 0) add("\n");
      if (!tag.empty) open.push({});
    } else if (tag.closes("p") || tag.closes("span")) open.pop();
    else if (open.length === 0) readAside(tag, reading, cell, element);
    else if (tag.opens("span") && !tag.empty)
      open.push({ ...open.at(-1), ...reading.styles.run(tag.attributes()["style-name"]) });
    else if (tag.opens("a")) reading.links.push({ cell: addressOf(cell), url: tag.attributes().href ?? "" });
    else if (tag.opens("s")) add(" ".repeat(Math.min(repeatsOf(tag.attributes().c), Math.max(1, MAX_SPACES - length))));
    else if (tag.opens("tab")) add("\t");
    else if (tag.opens("line-break")) add("\n");
  }
  return pieces;
}

function plainText(pieces: Run[]): string {
  return pieces.length === 1 ? (pieces[0] as Run).text : pieces.map(({ text }) => text).join("");
}

/** From the tag of a comment or a drawing that is inside a cell, or of a comment's author. */
function readAside(tag: XmlScanner, reading: Reading, cell: Position, inside: string): void {
  const last = reading.comments.at(-1);
  if (tag.opens("annotation") && inside !== "annotation") {
    const comment = { cell: addressOf(cell), text: "" };
    reading.comments.push(comment);
    comment.text = plainText(readParagraphs(tag, reading, cell));
  } else if (tag.opens("creator") && last) last.author = tag.readText();
  else if (!tag.closing) {
    if (tag.opens("frame")) reading.unread.drawing = (reading.unread.drawing ?? 0) + 1;
    tag.readText();
  }
}

function durationOf(text: string): Value {
  const match = /^(-?)P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(text);
  if (!match) return text;
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = match.slice(2).map((part) => Number(part ?? 0));
  return timeOf((match[1] ? -1 : 1) * (days + hours / 24 + minutes / 1440 + seconds / 86_400));
}

function cellValue(cell: Record<string, string>, text: string): Value | undefined {
  // LibreOffice keeps an imported boolean as a call, typed by the cell's format.
  if (/^of:=(TRUE|FALSE)\(\)$/.test(cell.formula ?? "")) return cell.formula?.includes("TRUE");
  if (cell[":value-type"] === "error") return new ErrorValue(text);
  switch (cell["value-type"]) {
    case "float":
    case "currency":
    case "percentage":
      return Number.isFinite(Number(cell.value)) ? Number(cell.value) : text;
    case "boolean":
      return cell["boolean-value"] === "true";
    case "date":
      return dateFromIso(cell["date-value"] ?? "") ?? text;
    case "time":
      return durationOf(cell["time-value"] ?? "");
    default:
      return cell["string-value"] || text || (cell.formula ? "" : undefined);
  }
}

/** `of:=SUM([.A1:.B2];[$Costs.C1])` as Excel spells it. */
function excelFormula(formula: string): string {
  return formula.replace(/^\w*:?=/, "").replace(/"[^"]*"|\[([^[\]]*)]|;/g, (found, reference?: string) => {
    if (reference === undefined) return found === ";" ? "," : found;
    return reference.replace(/(^|:)\$?('[^']*'|[^.:]*)\./g, (_, colon, sheet) => colon + (sheet && `${sheet}!`));
  });
}

/** What a cell has beside its value and its style. */
interface Extras extends Pick<Reading, "links" | "comments"> {
  span: [down: number, across: number] | undefined;
  formula: string | undefined;
  marked: string | undefined;
}

/** Gives them to each place in which the cell is repeated. */
function addExtras(reading: Reading, { span, formula, marked, links, comments }: Extras, area: Area): void {
  const { sheet } = reading;
  const each = [span, formula, marked, ...links, ...comments].filter(Boolean).length;
  if (each === 0) return;
  reading.count(Math.max(0, (area.bottom - area.top + 1) * (area.right - area.left + 1) - 1) * each * EXTRA_CELLS);
  for (let row = area.top; row <= area.bottom; row++) {
    for (let column = area.left; column <= area.right; column++) {
      const at = { row, column };
      if (span) sheet.merges.push({ top: row, left: column, bottom: row + span[0] - 1, right: column + span[1] - 1 });
      if (formula) sheet.formulas.set(keyOf(at), { row, column, text: formula });
      if (marked) sheet.marked.set(keyOf(at), marked);
      for (const link of links) reading.links.push({ ...link, cell: addressOf(at) });
      for (const comment of comments) reading.comments.push({ ...comment, cell: addressOf(at) });
    }
  }
}

/** From the tag of a row that is repeated down to `last`. Repeats that pad it to the edge of the grid cost nothing. */
function readRow(tag: XmlScanner, reading: Reading, row: number, last: number): Array<Value | undefined> {
  const { sheet, styles, columnStyles, links, comments } = reading;
  const values: Array<Value | undefined> = [];
  if (tag.empty) return values;
  for (let column = 0; tag.next() && !tag.closes("table-row"); ) {
    if (!tag.opens("table-cell") && !tag.opens("covered-table-cell")) continue;
    const cell = tag.attributes();
    const [linksBefore, commentsBefore] = [links.length, comments.length];
    const pieces = readParagraphs(tag, reading, { row, column });
    const value = cellValue(cell, plainText(pieces));
    const isMarked =
      typeof value === "string" && pieces.some((piece) => piece.struck || piece.raised || piece.lowered || piece.font);
    const marked = isMarked ? markedRuns(pieces) : value;
    const [down, across] = [repeatsOf(cell["number-rows-spanned"]), repeatsOf(cell["number-columns-spanned"])];
    const end = Math.min(column + repeatsOf(cell["number-columns-repeated"]), MAX_COLUMNS);
    const extras: Extras = {
      span: down > 1 || across > 1 ? [down, across] : undefined,
      formula: cell.formula && excelFormula(cell.formula),
      marked: marked === value ? undefined : String(marked),
      links: links.splice(linksBefore),
      comments: comments.splice(commentsBefore),
    };
    const [bottom, right] = value === undefined ? [row, column] : [last, end - 1];
    addExtras(reading, extras, { top: row, left: column, bottom, right });
    for (let at = column; value !== undefined && at < end; at++) {
      const style = cell["style-name"] === undefined ? columnStyles[at] : styles.indexOf(cell["style-name"]);
      const offset = value instanceof DateValue && offsetInFormat(styles.appearances[style ?? 0]?.format ?? "");
      values[at] = offset ? withOffset(value, offset) : value;
      if (!style) continue;
      sheet.styles[row] ??= [];
      sheet.styles[row][at] = style;
    }
    column = end;
  }
  return values;
}

function readColumn(tag: XmlScanner, { sheet, styles, columnStyles }: Reading): void {
  const {
    visibility = "visible",
    "number-columns-repeated": repeats,
    "default-cell-style-name": name,
  } = tag.attributes();
  const end = Math.min(columnStyles.length + repeatsOf(repeats), MAX_COLUMNS);
  for (const style = styles.indexOf(name); columnStyles.length < end; columnStyles.push(style)) {
    if (visibility !== "visible") sheet.hiddenColumns.add(columnStyles.length);
  }
}

function startSheet(sheet: Sheet, styles: OdsStyles, count: Reading["count"]): Reading {
  const reading: Reading = { sheet, styles, count, columnStyles: [], links: [], comments: [], unread: {} };
  sheet.appearances = styles.appearances;
  sheet.attachments = (): Attachments => attachmentsOf(reading.links, reading.comments, reading.unread);
  return reading;
}

function readSheets(path: string, xml: string, styles: OdsStyles): Sheet[] {
  const sheets: Sheet[] = [];
  let reading: Reading | undefined;
  let [row, cells, complete] = [0, 0, false];
  const count = (more: number): void => {
    cells += more;
    checkSize(path, cells);
  };
  for (const tag = new XmlScanner(xml); tag.next(); ) {
    if (tag.opens("automatic-styles")) styles.read(tag);
    else if (reading && tag.opens("table-column")) readColumn(tag, reading);
    else if (tag.closes("spreadsheet")) complete = true;
    else if (tag.opens("dde-links")) tag.readText();
    else if (reading && tag.opens("shapes")) readParagraphs(tag, reading, { row: 0, column: 0 });
    else if (tag.opens("table")) {
      const { name = "", "style-name": styleName } = tag.attributes();
      reading = startSheet(emptySheet(name, styles.hidesSheet(styleName)), styles, count);
      sheets.push(reading.sheet);
      row = 0;
    } else if (reading && tag.opens("table-row")) {
      const { sheet } = reading;
      const { visibility = "visible", "number-rows-repeated": repeats } = tag.attributes();
      const end = Math.min(row + repeatsOf(repeats), MAX_ROWS);
      const values = readRow(tag, reading, row, end - 1);
      count(values.length * Math.max(end - row, 1));
      for (let at = row; at < end && values.length > 0; at++) {
        sheet.rows[at] = values;
        if (at > row) sheet.styles[at] = sheet.styles[row];
        if (visibility !== "visible") sheet.hiddenRows.add(at);
      }
      row = end;
    }
  }
  if (!complete) throw new Error("the XML ends among the cells");
  return sheets;
}

export function readOds(file: Package): Workbook {
  if (file.part("META-INF/manifest.xml")?.text().includes("encryption-data")) throw cannotUnlock(file.path);
  const styles = new OdsStyles();
  const named = file.part("styles.xml");
  named?.reading(() => {
    for (const tag = new XmlScanner(named.text()); tag.next(); ) if (tag.opens("styles")) styles.read(tag);
  });
  const content = file.require("content.xml");
  const sheets = content.reading(() => readSheets(file.path, content.text(), styles));
  if (sheets.length === 0) throw damaged(file.path, "it has no sheets");
  return workbookOf(file.path, "ods", sheets);
}
