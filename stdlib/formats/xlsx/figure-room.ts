import { contains, type Position } from "../workbook/address.js";
import { DateValue, type Value } from "../workbook/values.js";
import { COLUMN_PADDING, createRuler } from "./display.js";
import { columnSpanAt, type XlsxSheet } from "./read-sheet.js";
import { type CellStyle, PLAIN_STYLE } from "./read-styles.js";

/** Which of a sheet's numbers and dates Excel shows as `#####`. Widths are in digits of the default font. */
export class FigureRoom {
  private readonly sheet: XlsxSheet;
  private readonly measure = createRuler();
  private readonly widths: number[] = [];

  constructor(sheet: XlsxSheet) {
    this.sheet = sheet;
  }

  styleAt({ row, column }: Position): CellStyle {
    return this.sheet.appearances[this.sheet.styles[row]?.[column] ?? 0] ?? PLAIN_STYLE;
  }

  needed(value: Value | undefined, position: Position): number {
    const { format, scale, alwaysFits } = this.styleAt(position);
    const isFigure = typeof value === "number" || value instanceof DateValue;
    return isFigure && !alwaysFits ? this.measure(value, format) * scale + COLUMN_PADDING : 0;
  }

  isTooNarrow(value: Value | undefined, position: Position): boolean {
    const [width, need] = [this.widthOf(position.column), this.needed(value, position)];
    return width > 0 && need > width && !this.sheet.hiddenRows.has(position.row) && need > this.available(position);
  }

  private widthOf(column: number): number {
    this.widths[column] ??= columnSpanAt(this.sheet, column)?.width ?? this.sheet.defaultWidth;
    return this.widths[column];
  }

  private available(position: Position): number {
    const { left = position.column, right = position.column } =
      this.sheet.merges.find((area) => contains(area, position)) ?? {};
    return Array.from({ length: right - left + 1 }, (_, at) => this.widthOf(left + at)).reduce((a, b) => a + b);
  }
}
