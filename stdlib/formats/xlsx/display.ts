import { SSF } from "@e965/xlsx";
import { lineRulerFor } from "../text/widths.js";
import { DateValue } from "../workbook/values.js";

/** The digits that the General format shows before it turns to an exponent. */
const GENERAL_DIGITS = 11;

/** The part of a column's width that is padding, less what our measure of text may be out by. */
export const COLUMN_PADDING = 0.3;
/** The width of Arial's digits, in ems. */
const DIGIT_EMS = 0.56;

/** In digits, the unit of a column's width, for a typical proportional font. */
export const textWidth = lineRulerFor({ size: 1 / DIGIT_EMS, font: "Arial" });

/** As a cell shows it. Under General that is the least it can show, since decimals are rounded away to fit. */
export function displayed(value: number | DateValue, format: string): string {
  const number = value instanceof DateValue ? value.serial : value;
  try {
    if (!/^(general|@)$/i.test(format)) return SSF.format(format, number).trim();
  } catch {
    // A format that the library doesn't know is measured as a plain number.
  }
  return Math.abs(number) < 10 ** GENERAL_DIGITS ? String(Math.round(number)) : number.toExponential(0);
}

/** Measures many cells quickly: in one format, values of the same sign and size are as wide as each other. */
export function createRuler(): (value: number | DateValue, format: string) => number {
  const formats = new Map<string, Map<number | string, number>>();
  return (value, format) => {
    if (!formats.has(format)) formats.set(format, new Map());
    const widths = formats.get(format) as Map<number | string, number>;
    const size =
      value instanceof DateValue
        ? value.text.slice(value.hasDay ? 5 : 0, value.hasDay ? 13 : -6)
        : 2 * Math.floor(Math.log10(Math.abs(value))) + Number(value < 0);
    if (!widths.has(size)) widths.set(size, textWidth(displayed(value, format)));
    return widths.get(size) as number;
  };
}
