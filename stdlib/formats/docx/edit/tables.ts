import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { isTotalLabel } from "../../table/labels.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { cellsOf, type PlacedCell } from "../grid.js";
import { everyShown, isOn, plainText, within } from "../markup.js";
import { untrackedFormatting } from "../revisions/marks.js";
import type { WordFile } from "../word-file.js";
import { paragraphOf } from "../write/text.js";
import { Finder, locatedIn, plainPunctuation } from "./find.js";
import { deleteBlocks } from "./paragraphs.js";
import { passagesIn } from "./passage.js";
import { formatLike } from "./surroundings.js";
import type { Tracker } from "./tracker.js";
import { replaceWords } from "./words.js";

/** Between an invoice's subtotal and its total stand a few rows, such as a discount, delivery and tax. */
const MAX_ADJUSTMENTS = 3;

/** A table or a row is named by its number, from 1, or by words in it. */
type Name = number | string;

function counted<Item>(items: readonly Item[], number: number, what: string, holder: string): Item {
  const item = items[number - 1];
  if (item === undefined) throw new Error(`there is no ${what} ${number}: ${holder} has ${items.length}.`);
  return item;
}

function holding(word: WordFile, words: string, table?: XmlElement): XmlElement {
  const inside = table && new Set(everyShown(table, "w:p"));
  const places = locatedIn(word).filter(({ passage: { last } }) => inside?.has(last) ?? last.ancestor("w:tr"));
  return new Finder(places, table ? "that table" : "the tables").paragraph(words).passage.last;
}

export function tableNamed(word: WordFile, name: Name | undefined): XmlElement {
  if (typeof name === "string") return holding(word, name).ancestor("w:tbl") as XmlElement;
  const tables = everyShown(word.body, "w:tbl").filter((table) => within(table, "w:tr").length > 0);
  if (name === undefined && tables.length > 1) {
    throw new Error(`the document has ${tables.length} tables. Add table: with its number, or with words in it.`);
  }
  return counted(tables, name ?? 1, "table", "the document");
}

export function rowNamed(word: WordFile, table: Name | undefined, row: Name): XmlElement {
  if (typeof row === "number") return counted(within(tableNamed(word, table), "w:tr"), row, "row", "the table");
  return holding(word, row, table === undefined ? undefined : tableNamed(word, table)).ancestor("w:tr") as XmlElement;
}

export function rowsAround(row: XmlElement): XmlElement[] {
  return within(row.ancestor("w:tbl") as XmlElement, "w:tr");
}

/** The row that new ones follow by default: the last, or the one above a closing total, and above its subtotal and tax. */
export function lastAboveTotals(table: XmlElement): XmlElement {
  const rows = within(table, "w:tr");
  const isTotal = (row: XmlElement): boolean =>
    isTotalLabel(
      cellsOf(row)
        .map(({ cell }) => plainText(cell).trim())
        .find(Boolean) ?? "",
    );
  let first = rows.length;
  if (first > 2 && isTotal(rows[first - 1] as XmlElement)) {
    first--;
    const subtotals = rows.flatMap((row, at) => (at > 1 && at < first && isTotal(row) ? at : []));
    const [only = 0] = subtotals;
    const isAdjusted = subtotals.length === 1 && first - only <= MAX_ADJUSTMENTS + 1;
    if (isAdjusted) first = only;
    else while (subtotals.includes(first - 1)) first--;
  }
  return rows[first - 1] as XmlElement;
}

/** By its place in the row, or by the words at the top of its column. */
export function cellNamed(row: XmlElement, column: Name): XmlElement {
  const rows = rowsAround(row);
  const covering = (each: XmlElement, at: number): PlacedCell | undefined =>
    cellsOf(each).find((placed) => placed.column <= at && at < placed.column + placed.columns);
  let found = typeof column === "number" ? counted(cellsOf(row), column, "column", "the row") : undefined;
  if (typeof column === "string") {
    const heads = rows
      .slice(0, Math.max(rows.indexOf(row), 1))
      .map((each) =>
        cellsOf(each).map((placed) => ({ ...placed, text: plainPunctuation(plainText(placed.cell)).trim() })),
      );
    const named =
      heads
        .map((cells) =>
          cells.filter(({ text }) => text.toLowerCase() === plainPunctuation(column).trim().toLowerCase()),
        )
        .find((cells) => cells.length > 0) ?? [];
    const names = heads[0]?.map(({ text }) => text) ?? [];
    found = named.length === 1 ? covering(row, named[0]?.column ?? 0) : undefined;
    if (!found) {
      const fault = named.length > 1 ? `${named.length} columns are` : "no column of that row is";
      throw new Error(
        `${fault} headed ${shown(column)}.${named.length ? "" : didYouMean(column, names)} The first row has ${shown(names)}. A number from 1 works too.`,
      );
    }
  }
  // A merged cell shows what its top one holds.
  for (let at = rows.indexOf(row) - 1; found?.continues && at >= 0; at--)
    found = covering(rows[at] as XmlElement, found.column) ?? found;
  return (found as PlacedCell).cell;
}

export function setCell(tracker: Tracker, cell: XmlElement, text: string): void {
  const passages = passagesIn(tracker.word, cell).filter(({ last }) => last.ancestor("w:tc", "w:txbxContent") === cell);
  const kept = passages.find((passage) => passage.text.trim()) ?? passages[0];
  if (!kept) throw new Error("that cell has no paragraph to write in.");
  replaceWords(tracker, kept, 0, kept.text.length, text);
  deleteBlocks(
    tracker,
    passages.filter((passage) => passage !== kept && passage.text.trim()).flatMap(({ paragraphs }) => paragraphs),
  );
}

function isBold({ styles }: WordFile, row: XmlElement): boolean {
  const runs = within(row, "w:r").filter((run) => plainText(run).trim());
  return runs.length > 0 && runs.every((run) => styles.isSet(run, "w:b"));
}

/** New rows look like the one beside them, unless that is a header or a total and the one on their other side isn't. */
export function insertRows(
  tracker: Tracker,
  anchor: XmlElement,
  side: "before" | "after",
  values: readonly string[][],
): void {
  const [{ word }, rows] = [tracker, rowsAround(anchor)];
  const at = rows.indexOf(anchor);
  const [below, across] = [rows[at + Number(side === "after")], rows[at + (side === "after" ? 1 : -1)]];
  const isPlain = (row: XmlElement | undefined): boolean =>
    !!row &&
    row !== rows[0] &&
    !isOn(row.child("w:trPr", "w:tblHeader")) &&
    !isBold(word, row) &&
    values.every(({ length }) => length <= cellsOf(row).length);
  const model = [anchor, across, rows[at - 1]].find(isPlain) ?? anchor;
  const cells = cellsOf(model);
  const merged = new Set(below && cellsOf(below).flatMap(({ continues, column }) => (continues ? column : [])));
  const copied = (name: string, owner: XmlElement, dropped: RegExp): XmlElement =>
    element(name).append(...untrackedFormatting(owner.child(name)).filter((each) => !dropped.test(each.name)));
  const made = values.map((texts) => {
    if (texts.length > cells.length)
      throw new Error(`the row ${shown(texts)} has ${texts.length} cells, and the table has ${cells.length} there.`);
    const written = cells.map(({ cell, column, columns }, index) => {
      const [like, properties] = [passagesIn(word, cell)[0], copied("w:tcPr", cell, /^w:[vh]Merge$/)];
      if (columns > 1) properties.put(element("w:gridSpan", { "w:val": columns }));
      if (merged.has(column) && !texts[index]) properties.add(element("w:vMerge"));
      return element("w:tc").append(
        properties,
        paragraphOf([{ text: texts[index] ?? "" }], like ? formatLike(like) : { paragraph: [], run: [] }),
      );
    });
    const exceptions = model.child("w:tblPrEx") && copied("w:tblPrEx", model, /^$/);
    return element("w:tr", {}, [exceptions, copied("w:trPr", model, /^w:tblHeader$/), written]);
  });
  anchor[side](...made);
  for (const row of made) tracker.markAll(row, "w:ins");
}
