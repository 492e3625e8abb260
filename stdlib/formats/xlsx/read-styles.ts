import type { Part } from "../opc/package.js";
import {
  type DateKind,
  type DateValue,
  dateFromSerial,
  dateKindOf,
  offsetInFormat,
  withOffset,
} from "../workbook/values.js";
import type { Appearance } from "../workbook/workbook.js";
import type { XmlElement } from "../xml/element.js";
import { isTrue } from "../xml/values.js";

export interface CellStyle extends Appearance {
  dateKind: DateKind | undefined;
  /** The offset from UTC that its format shows after a time. */
  offset?: string | undefined;
  /** Its font's size, against the font that column widths are counted in. */
  scale: number;
  /** Shrunk to fit or rotated, so that the column's width doesn't matter. */
  alwaysFits: boolean;
  wraps: boolean;
}

/** The formats that files give only by number. Those that follow the reader's locale are in their US form. */
const BUILT_IN: ReadonlyArray<readonly [format: string, ...ids: number[]]> = [
  ["General", 0],
  ["0", 1],
  ["0.00", 2],
  ["#,##0", 3, 37, 38, 41],
  ["#,##0.00", 4, 39, 40, 43],
  ["$#,##0", 5, 6, 42],
  ["$#,##0.00", 7, 8, 44],
  ["0%", 9],
  ["0.00%", 10],
  ["0.00E+00", 11, 48],
  ["m/d/yyyy", 14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58],
  ["d-mmm-yy", 15],
  ["d-mmm", 16],
  ["mmm-yy", 17],
  ["h:mm AM/PM", 18],
  ["h:mm:ss AM/PM", 19],
  ["h:mm", 20, 32, 34],
  ["h:mm:ss", 21, 33, 35],
  ["m/d/yyyy h:mm", 22],
  ["mm:ss", 45, 47],
  ["[h]:mm:ss", 46],
  ["@", 49],
];

export const PLAIN_STYLE: CellStyle = {
  format: "General",
  dateKind: undefined,
  scale: 1,
  alwaysFits: false,
  wraps: false,
};

export function builtInFormat(id: number): string | undefined {
  return BUILT_IN.find(([, ...ids]) => ids.includes(id))?.[0];
}

/** A stored number, as the date or time that a style may make of it. */
export function numberAs(number: number, style: CellStyle | undefined, date1904: boolean): DateValue | number {
  const value = style?.dateKind ? dateFromSerial(number, style.dateKind, date1904) : number;
  return typeof value === "number" ? value : withOffset(value, style?.offset);
}

function fontOf(font: XmlElement | undefined): Omit<Appearance, "format"> & { size: number } {
  const setting = (name: string): string | undefined => font?.child(name) && (font.child(name)?.attributes.val ?? "1");
  return {
    bold: isTrue(setting("x:b")),
    struck: isTrue(setting("x:strike")),
    raised: setting("x:vertAlign") === "superscript",
    font: setting("x:name"),
    size: Number(setting("x:sz")),
  };
}

/** A workbook's cell styles, by the index that its cells give. */
export function readStyles(part: Part | undefined): CellStyle[] {
  const listed = (list: string, name: string): XmlElement[] => part?.xml.child(list)?.all(name) ?? [];
  const formats = new Map(
    listed("x:numFmts", "x:numFmt").map(({ attributes }) => [Number(attributes.numFmtId), attributes.formatCode]),
  );
  const fonts = (part?.xml.child("x:fonts")?.descendants("x:font") ?? []).map(fontOf);
  return listed("x:cellXfs", "x:xf").map((style) => {
    const id = Number(style.attributes.numFmtId);
    const format = formats.get(id) ?? builtInFormat(id) ?? "General";
    const { wrapText, shrinkToFit, textRotation } = style.child("x:alignment")?.attributes ?? {};
    const { size, ...font } = fonts[Number(style.attributes.fontId ?? 0)] ?? fontOf(undefined);
    return {
      ...font,
      format,
      dateKind: dateKindOf(format),
      offset: offsetInFormat(format),
      scale: size / Number(fonts[0]?.size) || 1,
      alwaysFits: isTrue(shrinkToFit) || Number(textRotation) > 0,
      wraps: isTrue(wrapText),
    };
  });
}
