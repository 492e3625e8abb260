// A chart's workbook often holds more than the chart shows: workings, totals, notes. New data goes in among those.

import { shown } from "../../../../src/support/arguments.js";
import { copyPart } from "../../opc/copy-part.js";
import { Package, type Part } from "../../opc/package.js";
import {
  type Area,
  areaAt,
  contains,
  fixedReference,
  keyOf,
  type Position,
  parseArea,
  spanning,
  unquoteSheet,
  WHOLE_SHEET,
} from "../../workbook/address.js";
import { textOf } from "../../workbook/values.js";
import { addDrafts } from "../../xlsx/edit/add-drafts.js";
import { Calculator } from "../../xlsx/edit/calculating.js";
import { hasContent, shownValueIn } from "../../xlsx/edit/cell-values.js";
import { finish } from "../../xlsx/edit/finish.js";
import { enterCells } from "../../xlsx/edit/grow-tables.js";
import type { SheetEditor } from "../../xlsx/edit/sheet-editor.js";
import { WorkbookEditor } from "../../xlsx/edit/workbook-editor.js";
import type { XmlElement } from "../../xml/element.js";
import type { ChartValue, DataSheet } from "./data.js";
import { seriesElements } from "./read.js";

const RANGES = ["c:tx", "c:cat", "c:val", "c:xVal", "c:yVal", "c:bubbleSize"];

interface Cells {
  sheet: SheetEditor;
  area: Area;
}

/** Where a series goes: in the cells of an old one, or so many lines beyond them. */
interface Slot {
  series: XmlElement | undefined;
  beyond: number;
}

/** What is to be written on each sheet, by the cell's key. */
type Writes = Map<SheetEditor, Map<number, [Position, ChartValue]>>;

/** The elements that say which cells a chart's series show. */
function referencesIn(root: XmlElement): XmlElement[] {
  const ranges = root.descendants("c:ser").flatMap((series) => series.all(...RANGES));
  return [...ranges.flatMap((range) => range.descendants("c:f")), ...root.descendants("cx:f")];
}

function nameOf(series: XmlElement): string {
  return series.child("c:tx")?.descendants("c:v")[0]?.text ?? "";
}

function note(writes: Writes, sheet: SheetEditor, position: Position, value: ChartValue): void {
  writes.set(sheet, (writes.get(sheet) ?? new Map()).set(keyOf(position), [position, value]));
}

/** A chart's embedded workbook. Open it before the chart changes, since it notes which cells were the chart's. */
export class ChartWorkbook {
  private readonly part: Part;
  private readonly book: WorkbookEditor;
  /** The old series, in order. */
  private readonly names: Map<XmlElement, string>;
  private readonly old: Array<Cells & { series: XmlElement | undefined; range: string | undefined }>;

  constructor(part: Part, chart: XmlElement) {
    this.part = part;
    const book = new WorkbookEditor(Package.open(part.bytes(), part.name));
    this.book = book;
    this.names = new Map(seriesElements(chart).map((series) => [series, nameOf(series)]));
    this.old = referencesIn(chart).flatMap((reference) => {
      const at = reference.text.lastIndexOf("!");
      const index = book.names.indexOf(unquoteSheet(reference.text.slice(0, at)));
      const area = book.hasCells(index) && parseArea(reference.text.slice(at + 1));
      const [series, range] = [reference.ancestor("c:ser"), reference.ancestor(...RANGES)?.name];
      return area ? { sheet: book.sheet(index), area, series, range } : [];
    });
  }

  /** The names of the sheets that hold more than the chart's data, and the heading of its labels. */
  get otherSheets(): string[] {
    const { book, old } = this;
    const hasOthers = (sheet: SheetEditor): boolean => {
      const areas = old.flatMap((each) => (each.sheet === sheet ? each.area : []));
      const { top: row, left: column } = areas.reduce(spanning, areas[0] ?? WHOLE_SHEET);
      if (areas.length > 0) areas.push(areaAt({ row, column }));
      for (const [position, cell] of sheet.cellsIn(WHOLE_SHEET)) {
        if (areas.some((area) => contains(area, position))) continue;
        if (cell.formula || textOf(shownValueIn(book, cell)).trim()) return true;
      }
      return false;
    };
    return book.sheets.filter(hasOthers).map((sheet) => book.nameOf(sheet));
  }

  /** Gives a copy with the new data, where the old was or else on a new sheet, and points the chart at it. */
  async withData(chart: XmlElement, data: DataSheet, warn: (text: string) => void): Promise<Part> {
    const { book, part } = this;
    const calculator = new Calculator(book);
    const writes: Writes = new Map();
    for (const { sheet, area } of this.old)
      for (const [position] of sheet.cellsIn(area)) note(writes, sheet, position, null);
    const references = referencesIn(chart);
    const fresh: Writes = new Map();
    const slots = this.slotsIn(chart);
    const places = references.map((each) => this.place(each, slots.get(each.ancestor("c:ser")), data, fresh));
    const fits = places.every((place) => place !== undefined);
    for (const [sheet, cells] of fits ? fresh : []) for (const cell of cells.values()) note(writes, sheet, ...cell);
    for (const [sheet, cells] of writes)
      enterCells(
        book,
        sheet,
        Array.from(cells.values(), ([position, value]) => [position, { value }]),
      );
    if (fits) for (const [at, reference] of references.entries()) reference.text = places[at] as string;
    else {
      let name = "ChartData";
      for (let number = 2; book.names.some((each) => each.toLowerCase() === name.toLowerCase()); number++)
        name = `ChartData${number}`;
      await addDrafts(book, calculator, [data.draft(name)]);
      for (const reference of references) reference.text = reference.text.replace(/^[^!]*/, name);
      warn(
        `the new data doesn't fit its workbook's old cells, so those are emptied and it is on the sheet ${shown(name)}.`,
      );
    }
    const { bytes, warnings } = await finish(book, calculator, part.name);
    warnings.forEach(warn);
    // Another chart may share the stored one.
    const copy = copyPart(part, () => undefined);
    copy.replace(bytes);
    return copy;
  }

  /** Series that were all there before keep their cells. Otherwise they fill the old ones in order, as when a quarter rolls on. */
  private slotsIn(chart: XmlElement): Map<XmlElement | undefined, Slot> {
    const [before, now] = [[...this.names.keys()], seriesElements(chart)];
    const areKnown = now.every((series) => this.names.get(series) === nameOf(series));
    return new Map(
      now.map((series, at) => {
        const last = Math.min(at, before.length - 1);
        return [series, areKnown ? { series, beyond: 0 } : { series: before[last], beyond: at - last }];
      }),
    );
  }

  /** Lays a range from where its old one started, and gives its reference. Undefined if other cells are in the way. */
  private place(reference: XmlElement, slot: Slot | undefined, data: DataSheet, writes: Writes): string | undefined {
    const range = reference.ancestor(...RANGES)?.name;
    const own = this.old.filter(({ series }) => series && series === slot?.series);
    const was = (...names: Array<string | undefined>): Cells | undefined =>
      own.find((each) => names.includes(each.range));
    const [start, values, columns] = [was(range), was("c:val", "c:yVal")?.area, data.ranges.get(reference.text)];
    if (!slot || !start || !values || !columns) return undefined;
    const isAcross =
      values.top === values.bottom && (values.left < values.right || was("c:tx")?.area.top === values.top);
    const beyond = range === "c:cat" || range === "c:xVal" ? 0 : slot.beyond;
    const { sheet } = start;
    const area = { top: start.area.top + (isAcross ? beyond : 0), left: start.area.left + (isAcross ? 0 : beyond) };
    let filled = areaAt({ row: area.top, column: area.left });
    for (const [level, column] of columns.entries()) {
      for (const [at, value] of column.entries()) {
        const position = { row: area.top + (isAcross ? level : at), column: area.left + (isAcross ? at : level) };
        const wasOwn = this.old.some((each) => each.sheet === sheet && contains(each.area, position));
        const [, taken = value] = writes.get(sheet)?.get(keyOf(position)) ?? [];
        if (taken !== value || (!wasOwn && hasContent(sheet.cell(position)))) return undefined;
        note(writes, sheet, position, value);
        filled = spanning(filled, areaAt(position));
      }
    }
    return fixedReference(this.book.nameOf(sheet), filled);
  }
}
