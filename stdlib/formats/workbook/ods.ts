import { shown } from "../../../src/support/arguments.js";
import { damaged } from "../damage.js";
import type { Package } from "../opc/package.js";
import { XmlScanner } from "../xml/scanner.js";
import { keyOf, MAX_COLUMNS, MAX_ROWS } from "./address.js";
import { dateFromIso, ErrorValue, timeOf, type Value } from "./values.js";
import { cannotUnlock, checkSize, emptySheet, type Sheet, type Workbook, workbookOf } from "./workbook.js";

/** As many as a cell can hold. */
const MAX_SPACES = 32_767;

/** How many times a cell, row or space stands. A wrong count would move all that follows. */
function repeatsOf(count = "1"): number {
  if (/^\d+$/.test(count)) return Number(count);
  throw new Error(`something is repeated ${shown(count)} times`);
}

/** From a cell's tag: its paragraphs, without comments or drawings. */
function readParagraphs(tag: XmlScanner): string {
  const paragraphs: string[] = [];
  let text: string | undefined;
  const element = tag.name;
  if (tag.empty) return "";
  while (tag.next() && !tag.closes(element)) {
    if (text !== undefined) text += tag.textBefore();
    if (tag.closes("p") || (tag.opens("p") && tag.empty)) {
      paragraphs.push(text ?? "");
      text = undefined;
    } else if (tag.opens("p")) text = "";
    else if (text === undefined) tag.readText();
    else if (tag.opens("s"))
      text += " ".repeat(Math.min(repeatsOf(tag.attributes().c), Math.max(1, MAX_SPACES - text.length)));
    else if (tag.opens("tab")) text += "\t";
    else if (tag.opens("line-break")) text += "\n";
  }
  return paragraphs.join("\n");
}

function durationOf(text: string): Value {
  const match = /^(-?)P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(text);
  if (!match) return text;
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = match.slice(2).map((part) => Number(part ?? 0));
  return timeOf((match[1] ? -1 : 1) * (days + hours / 24 + minutes / 1440 + seconds / 86_400));
}

function readValue(tag: XmlScanner, cell: Record<string, string>): Value | undefined {
  const text = readParagraphs(tag);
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

/** From a row's tag. Repeats that pad it to the edge of the grid cost nothing. */
function readRow(tag: XmlScanner, sheet: Sheet, row: number): Array<Value | undefined> {
  const values: Array<Value | undefined> = [];
  if (tag.empty) return values;
  for (let column = 0; tag.next() && !tag.closes("table-row"); ) {
    if (!tag.opens("table-cell") && !tag.opens("covered-table-cell")) continue;
    const cell = tag.attributes();
    const value = readValue(tag, cell);
    const end = Math.min(column + repeatsOf(cell["number-columns-repeated"]), MAX_COLUMNS);
    if (cell.formula) sheet.formulas.set(keyOf({ row, column }), { row, column, text: excelFormula(cell.formula) });
    if (value !== undefined) for (let at = column; at < end; at++) values[at] = value;
    column = end;
  }
  return values;
}

function readSheets(path: string, xml: string): Sheet[] {
  const sheets: Sheet[] = [];
  const hiddenStyles = new Set<string | undefined>();
  let [style, row, cells, complete] = ["", 0, 0, false];
  for (const tag = new XmlScanner(xml); tag.next(); ) {
    const sheet = sheets.at(-1);
    if (tag.opens("style")) style = tag.attributes().name ?? "";
    else if (tag.opens("table-properties") && tag.attributes().display === "false") hiddenStyles.add(style);
    else if (tag.closes("spreadsheet")) complete = true;
    else if (tag.opens("shapes") || tag.opens("dde-links")) tag.readText();
    else if (tag.opens("table")) {
      const { name = "", "style-name": styleName } = tag.attributes();
      sheets.push(emptySheet(name, hiddenStyles.has(styleName)));
      row = 0;
    } else if (sheet && tag.opens("table-row")) {
      const { visibility = "visible", "number-rows-repeated": repeats } = tag.attributes();
      const values = readRow(tag, sheet, row);
      const end = Math.min(row + repeatsOf(repeats), MAX_ROWS);
      cells += values.length * Math.max(end - row, 1);
      checkSize(path, cells);
      for (let at = row; at < end && values.length > 0; at++) {
        sheet.rows[at] = values;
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
  const content = file.require("content.xml");
  const sheets = content.reading(() => readSheets(file.path, content.text()));
  if (sheets.length === 0) throw damaged(file.path, "it has no sheets");
  return workbookOf(file.path, "ods", sheets);
}
