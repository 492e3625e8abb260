// A chart keeps a copy of the values that it shows, which previews and other programs draw from.
import { type ChartValue, pointElements, rangeElement } from "../../drawing/chart/data.js";
import { type LineChange, movedArea, movedLine } from "../../formulas/move-areas.js";
import { areaOf, LOST, referencesIn, sameName } from "../../formulas/move-references.js";
import type { Part } from "../../opc/package.js";
import { type Area, overlaps, positionsIn, sizeOf } from "../../workbook/address.js";
import type { Value } from "../../workbook/values.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { displayed } from "../display.js";
import { valueIn } from "./cell-values.js";
import { chartsOf } from "./formula-sites.js";
import type { SheetEditor } from "./sheet-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

export interface ChartedArea {
  sheet: SheetEditor;
  area: Area;
}

export function chartsIn(book: WorkbookEditor): Part[] {
  return [...book.tabs.keys()].flatMap((index) => {
    const part = book.partOf(index);
    return part ? chartsOf(part) : [];
  });
}

/** The cells that a chart's formula means, through a name too. Undefined where that takes a calculation. */
function cellsMeant(book: WorkbookEditor, formula: string, depth = 0): ChartedArea[] | undefined {
  if (/\w\(/.test(formula.replace(/'(?:[^']|'')+'/g, "")) || depth > 1) return undefined;
  const found = referencesIn(formula).flatMap((reference) => {
    const index = book.names.findIndex((name) => sameName(name, reference.sheets[0]));
    const area = areaOf(reference);
    if (area && book.hasCells(index)) return { sheet: book.sheet(index), area };
    const named = book.definedNames.find(
      ({ attributes: { name, localSheetId = index } }) =>
        sameName(name, reference.body) && Number(localSheetId) === index,
    );
    return named && (cellsMeant(book, named.text, depth + 1) ?? [undefined]);
  });
  return found.length > 0 && found.every((each) => each !== undefined) ? found : undefined;
}

/** A range of whole rows or columns, without the blank part past the sheet's last cell. */
function usedPart({ sheet, area }: ChartedArea): Area {
  const isOpenEnded = sizeOf(area) > 2 ** 13;
  return isOpenEnded ? { ...area, bottom: Math.max(area.top, Math.min(area.bottom, sheet.height - 1)) } : area;
}

function asText(book: WorkbookEditor, value: Value, style: number): string | null {
  if (value === null) return null;
  const format = book.styles.formatOf(style);
  if (typeof value === "number" && !/^(general|@)$/i.test(format)) return displayed(value, format);
  return typeof value === "object" ? value.text : typeof value === "boolean" ? `${value}`.toUpperCase() : `${value}`;
}

/** Cells' values in reading order, as a chart holds them: all text, or all numbers. */
export function chartValues(book: WorkbookEditor, { sheet, area }: ChartedArea, areNumbers: boolean): ChartValue[] {
  return Array.from(positionsIn(area), (position) => {
    const cell = sheet.cell(position);
    const value = valueIn(book, cell);
    if (!areNumbers) return asText(book, value, cell?.style ?? 0);
    return typeof value === "number" ? value : null;
  });
}

function refreshCache(book: WorkbookEditor, holder: XmlElement, cells: ChartedArea[]): void {
  const { name, parent } = holder;
  const [first] = cells;
  if (name === "c:multiLvlStrRef" && first) {
    const { area } = first;
    const values = chartValues(book, first, false);
    const width = area.right - area.left + 1;
    const levels = holder.child("c:multiLvlStrCache")?.all("c:lvl").length;
    const isDown = levels === width || levels !== values.length / width;
    const columns = Array.from({ length: isDown ? width : values.length / width }, (_, level) =>
      values.filter((_, at) => (isDown ? at % width : Math.floor(at / width)) === level),
    );
    holder.replaceWith(...rangeElement("c:cat", { formula: holder.child("c:f")?.text, columns }).children);
    return;
  }
  const hasText = cells.some((each) =>
    [...each.sheet.cellsIn(each.area)].some(([, cell]) => typeof valueIn(book, cell) === "string"),
  );
  // Labels that were all numbers may now have words among them.
  if (name === "c:numRef" && parent?.name === "c:cat" && hasText) holder.name = "c:strRef";
  const areNumbers = /num/.test(holder.name);
  const values = cells.flatMap((each) => chartValues(book, each, areNumbers));
  if (name.startsWith("cx:")) {
    const levels = holder.all("cx:lvl");
    for (const level of levels) {
      if (levels.length > 1) level.remove();
      else level.set({ ptCount: values.length }).setChildren(pointElements("cx", values));
    }
    return;
  }
  const format = areNumbers && holder.child("c:numCache", "c:formatCode");
  const points = [format, element("c:ptCount", { val: values.length }), pointElements("c", values)];
  holder.removeAll("c:numCache", "c:strCache", "c:multiLvlStrCache");
  if (name !== "c:multiLvlStrRef") holder.add(element(areNumbers ? "c:numCache" : "c:strCache", {}, points));
}

/** Gives each chart the values that the changed cells now have. */
export function refreshCharts(book: WorkbookEditor): void {
  for (const chart of chartsIn(book)) {
    for (const holder of chart.xml.descendants("c:numRef", "c:strRef", "c:multiLvlStrRef", "cx:numDim", "cx:strDim")) {
      const formula = holder.all("c:f", "cx:f")[0]?.text ?? "";
      const cells = formula.endsWith(LOST) && chart.changed ? [] : cellsMeant(book, formula);
      const isReached = ({ sheet, area }: ChartedArea): boolean =>
        book.changed.some((change) => change.sheet === sheet && overlaps(change.area, area));
      if (!cells || (cells.length > 0 && !cells.some(isReached))) continue;
      refreshCache(
        book,
        holder,
        cells.map((each) => ({ ...each, area: usedPart(each) })),
      );
    }
  }
}

/** A point's own colour or label is kept by its number, which changes as lines come and go. */
export function followChartPoints(book: WorkbookEditor, sheet: SheetEditor, change: LineChange): void {
  const { first, last } = change.axis;
  for (const series of chartsIn(book).flatMap(({ xml }) => xml.descendants("c:ser"))) {
    const formula = series.all("c:val", "c:yVal")[0]?.child("c:numRef", "c:f")?.text ?? "";
    const [only, more] = cellsMeant(book, formula) ?? [];
    const moved = only?.sheet === sheet && !more && only.area[last] > only.area[first] && movedArea(only.area, change);
    if (!moved) continue;
    for (const point of series.descendants("c:dPt", "c:dLbl")) {
      const index = point.child("c:idx");
      const line = movedLine(only.area[first] + Number(index?.attributes.val), change) ?? -1;
      if (line < moved[first] || line > moved[last]) point.remove();
      else index?.set({ val: line - moved[first] });
    }
  }
}
