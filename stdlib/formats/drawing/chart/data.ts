import type { Part } from "../../opc/package.js";
import { columnName } from "../../workbook/address.js";
import { draftFrom, type SheetDraft } from "../../workbook/draft.js";
import { DateValue, serialOf } from "../../workbook/values.js";
import { createWorkbook } from "../../xlsx/create.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";

export type ChartValue = string | number | DateValue | null;

/** Cells that a chart shows, with the values that it keeps of them. */
export interface ChartRange {
  /** Such as `Data!$A$2:$A$9`. Without it, the values are only in the chart. */
  formula?: string | undefined;
  /** Grouped labels have a column for each level, outermost first. */
  columns: ChartValue[][];
  /** The number format of its numbers or dates. */
  format?: string | undefined;
}

export const DATE_FORMAT = "yyyy\\-mm\\-dd";
const SHEET = "Sheet1";

export function isNumeric({ columns }: ChartRange): boolean {
  return columns.length === 1 && columns.flat().every((value) => typeof value !== "string");
}

/** The `c:pt` or `cx:pt` of each value that is there. */
export function pointElements(prefix: "c" | "cx", values: readonly ChartValue[], date1904 = false): XmlElement[] {
  return values.flatMap((value, idx) => {
    if (value === null) return [];
    const text = `${value instanceof DateValue ? serialOf(value, date1904) : value}`;
    return element(`${prefix}:pt`, { idx }, prefix === "c" ? element("c:v", {}, text) : text);
  });
}

/** A `c:cat`, `c:val` or the like. */
export function rangeElement(name: string, range: ChartRange, date1904 = false): XmlElement {
  const { formula, columns, format = "General" } = range;
  const kind = columns.length > 1 ? "multiLvlStr" : name !== "c:tx" && isNumeric(range) ? "num" : "str";
  if (name === "c:tx" && !formula) return element(name, {}, element("c:v", {}, `${columns[0]?.[0] ?? ""}`));
  const levels = columns.map((values) => pointElements("c", values, date1904)).reverse();
  const cache = element(`c:${kind}${formula ? "Cache" : "Lit"}`, {}, [
    kind === "num" && element("c:formatCode", {}, format),
    element("c:ptCount", { val: columns[0]?.length }),
    kind === "multiLvlStr" ? levels.map((points) => element("c:lvl", {}, points)) : levels,
  ]);
  return element(name, {}, formula ? element(`c:${kind}Ref`, {}, [element("c:f", {}, formula), cache]) : cache);
}

/** The sheet that "Edit Data" opens: a column for each range, under its name. */
export class DataSheet {
  /** The values of each reference that it has given. */
  readonly ranges = new Map<string, ChartValue[][]>();
  private readonly columns: Array<{ cells: ChartValue[]; format: string | undefined }> = [];

  /** Puts a range in the next columns, and gives it and its name as references to them. */
  add(name: string, range: ChartRange): { name: ChartRange; range: ChartRange } {
    const first = columnName(this.columns.length);
    for (const [at, values] of range.columns.entries()) {
      const format = range.format === "General" ? undefined : range.format;
      this.columns.push({ cells: [at === 0 && name ? name : null, ...values], format });
    }
    const last = `$${columnName(this.columns.length - 1)}$${(range.columns[0]?.length ?? 0) + 1}`;
    const added = {
      name: { formula: `${SHEET}!$${first}$1`, columns: [[name]] },
      range: { ...range, formula: `${SHEET}!$${first}$2:${last}` },
    };
    for (const { formula, columns } of Object.values(added)) this.ranges.set(formula, columns);
    return added;
  }

  draft(name: string): SheetDraft {
    const height = Math.max(...this.columns.map(({ cells }) => cells.length));
    const rows = Array.from({ length: height }, (_, row) => this.columns.map(({ cells }) => cells[row] ?? null));
    return { ...draftFrom(name, rows, true), columnFormats: this.columns.map(({ format }) => format) };
  }

  /** Embeds the workbook in a chart's part, and gives the relationship's id. */
  embedIn(chart: Part): string {
    return chart.add("package", createWorkbook("data.xlsx", this.draft(SHEET))).id;
  }
}
