import { shown } from "../../../src/support/arguments.js";
import { didYouMean } from "../../../src/support/suggest.js";
import { type Area, areaText, parseArea } from "../workbook/address.js";
import { findSheet, type Sheet, type Workbook } from "../workbook/workbook.js";
import { findTables, hasFigures, layoutOf, mainOf, mainTable, type TableLayout, wholeOf } from "./layout.js";
import { holdsFigures } from "./lines.js";

/** Which table of a sheet is meant. */
export interface TableChoice {
  /** A number from 1, the name that Excel has for it, or its title or first header. */
  table?: string | number | undefined;
  range?: string | undefined;
  /** From 1, or 0 for none. */
  headerRow?: number | undefined;
}

const COVER_NAME = /^\W*(cover|title|read ?me|notes?|info|about|contents|index|instructions|intro|deckblatt|hinweise)/i;
const DETAIL_LABEL = /:$|^(author|version|\w+ by)$/i;
/** The most that a cover has of each. */
const [COVER_LINES, COVER_COLUMNS, COVER_FORMULAS] = [30, 3, 3];

function isTable({ columns, rows, headerRow }: TableLayout): boolean {
  return columns.length > 1 && rows.length > 0 && headerRow >= 0;
}

/** Whether a sheet only introduces others: a few lines of text, labelled details, or a list of the sheets. */
function isCover(book: Workbook, sheet: Sheet): boolean {
  const isNamedSo = COVER_NAME.test(sheet.name);
  if (!isNamedSo && (sheet.formulas.size > COVER_FORMULAS || sheet.rows.filter(Boolean).length > COVER_LINES))
    return false;
  const layout = mainTable(sheet);
  const { header, columns, rows, area } = layout;
  if (columns.length > COVER_COLUMNS) return false;
  const lines = [...header.lines, ...header.below];
  const texts = lines.flatMap((line) => [...line.texts.values()]);
  const listed = book.names.filter((name) => name !== sheet.name && texts.includes(name));
  if (listed.length > 0 && listed.length >= rows.length / 2) return true;
  const amounts = header.below.filter(({ figures, periods }) => figures.size > periods.size);
  const hasWords = header.below.some(({ words }) => words.includes(area.right));
  if (hasFigures(layout) && (amounts.length > rows.length / 2 || !(hasWords || isNamedSo))) return false;
  if (rows.length === 0 || isNamedSo) return true;
  if (columns.length === 1) return !holdsFigures(area.left, header.below);
  // Details such as an author, a date and a version, each beside its label.
  const isMixed = hasWords && lines.some(({ figures }) => figures.has(area.right));
  const isLabelled = lines.some(({ texts: own }) => DETAIL_LABEL.test(own.get(area.left) ?? ""));
  return columns.length === 2 && (isMixed || isLabelled);
}

/** The index of the sheet to read. By default it is the first visible one with cells that is no cover for another. */
export function chooseSheet(book: Workbook, wanted: string | number | undefined, { table }: TableChoice): number {
  if (wanted !== undefined) return findSheet(book, wanted);
  if (book.format === "pdf" || book.format === "docx") {
    if (table !== undefined) return findSheet(book, table);
    const layouts = book.names.map((_, index) => mainTable(book.sheet(index)));
    return layouts.indexOf(mainOf(layouts));
  }
  const named =
    typeof table === "string" && book.tables?.().find(({ name }) => name.toLowerCase() === table.toLowerCase());
  if (named) return named.sheet;
  const first = findSheet(book, undefined);
  if (book.names.length === 1 || !isCover(book, book.sheet(first))) return first;
  const holdsData = (sheet: Sheet): boolean => !sheet.hidden && !isCover(book, sheet) && isTable(mainTable(sheet));
  const later = book.names.findIndex((_, index) => index > first && holdsData(book.sheet(index)));
  return later === -1 ? first : later;
}

function areaOf(range: string): Area {
  const area = parseArea(range);
  if (!area) throw new RangeError(`range must be cells such as "A3:D20" or "A:D", but is ${shown(range)}.`);
  return area;
}

function tableNamed(book: Workbook, sheet: Sheet, all: TableLayout[], table: string | number): TableLayout {
  const wanted = String(table).trim().toLowerCase();
  const declared = book.tables?.().filter((each) => book.names[each.sheet] === sheet.name) ?? [];
  const own = declared.find(({ name }) => name.toLowerCase() === wanted);
  if (own) return layoutOf(sheet, own.area, own.headerRows > 0 ? own.area.top : -1);
  const namesOf = ({ captions, columns }: TableLayout): string[] => [...captions, columns[0]?.name ?? ""];
  const found =
    typeof table === "number"
      ? all[table - 1]
      : all.find((each) => namesOf(each).some((name) => name.toLowerCase() === wanted));
  if (found) return found;
  const hint =
    typeof table === "number" ? "" : didYouMean(table, [...declared.map(({ name }) => name), ...all.flatMap(namesOf)]);
  const listed = all.map(({ area }, at) => `${at + 1} (${areaText(area)})`).join(", ");
  throw new RangeError(
    `${book.path} has no table ${shown(table)} on the sheet ${shown(sheet.name)}.${hint} Its tables: ${listed}.`,
  );
}

/** The table to read, and all that the sheet has, which are not looked for if a range is given. */
export function chooseTable(
  book: Workbook,
  sheet: Sheet,
  choice: TableChoice,
): { layout: TableLayout; all: TableLayout[] } {
  const row = choice.headerRow === undefined ? undefined : choice.headerRow - 1;
  // Each table of a document is a sheet.
  const isDocument = book.format === "pdf" || book.format === "docx";
  if (choice.range !== undefined || isDocument || (row === -1 && choice.table === undefined)) {
    return {
      layout: layoutOf(sheet, choice.range === undefined ? wholeOf(sheet) : areaOf(choice.range), row),
      all: [],
    };
  }
  const all = findTables(sheet);
  const named = choice.table === undefined ? undefined : tableNamed(book, sheet, all, choice.table);
  if (row === undefined) return { layout: named ?? mainOf(all), all };
  const headed = (named ? [named] : all).filter(({ headerRow }) => headerRow === row);
  if (headed.length > 0) return { layout: mainOf(headed), all };
  const next = all.filter(
    ({ area }) => area.top > row + 1 && all.some((each) => each.area.bottom < area.top && each.area.bottom > row),
  );
  const bottom = Math.min(sheet.rows.length, ...next.map(({ area }) => area.top)) - 1;
  const area = named
    ? { ...named.area, top: Math.min(named.area.top, Math.max(row, 0)) }
    : { ...wholeOf(sheet), bottom };
  return { layout: layoutOf(sheet, area, row), all };
}
