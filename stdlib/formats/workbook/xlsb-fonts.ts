// The fonts of an xlsb file's cells, which SheetJS doesn't give. The records are those of [MS-XLSB], section 2.4.
import { asBuffer } from "../../../src/support/bytes.js";
import type { Package, Part } from "../opc/package.js";
import { keyOf } from "./address.js";
import type { RunStyle } from "./workbook.js";
import { fontLooks, type SheetFonts } from "./xls-fonts.js";

const [ROW, SHARED_TEXT, STRING, FONT, XF, RICH_TEXT, SHEET, CELL_XFS] = [0, 7, 19, 43, 47, 62, 156, 617];
/** Records 1 to 11 are cells that begin with their column. Those from there to 18 are 1 to 7 for the next column. */
const [LAST_CELL, LAST_SHORT_CELL] = [11, 18];

function* recordsIn(part: Part | undefined): Generator<[type: number, body: Buffer]> {
  const bytes = asBuffer(part?.bytes() ?? new Uint8Array());
  let at = 0;
  /** Seven bits to a byte, in at most four. */
  const number = (shift = 0): number => {
    const byte = bytes[at++] ?? 0;
    return ((byte & 0x7f) << shift) + (byte & 0x80 && shift < 21 ? number(shift + 7) : 0);
  };
  while (at < bytes.length) {
    const [type, size] = [number(), number()];
    yield [type, bytes.subarray(at, at + size)];
    at += size;
  }
}

function textAt(body: Buffer, at: number): string {
  return body.toString("utf16le", at + 4, at + 4 + 2 * body.readUInt32LE(at));
}

/** Where each run of a rich string starts, and its font. */
function runsIn(string: Buffer, fonts: readonly RunStyle[]): Array<[number, RunStyle]> {
  if ((string.readUInt8(0) & 1) === 0) return [];
  const first = 9 + 2 * string.readUInt32LE(1);
  return Array.from({ length: Math.min(string.readUInt32LE(first - 4), string.length) }, (_, run) => [
    string.readUInt16LE(first + 4 * run),
    fonts[string.readUInt16LE(first + 4 * run + 2)] ?? {},
  ]);
}

/** For each sheet, in order. */
export function readXlsbFonts({ main }: Package): SheetFonts[] {
  const [fonts, styles]: [RunStyle[], number[]] = [[], []];
  for (const [type, body] of recordsIn(main.related("styles"))) {
    if (type === FONT) fonts.push({ ...fontLooks(body, 4), font: textAt(body, 21) });
    // The styles before this record are named ones, which cells don't count.
    else if (type === CELL_XFS) styles.length = 0;
    else if (type === XF) styles.push(body.readUInt16LE(4));
  }
  const strings = [...recordsIn(main.related("sharedStrings"))].filter(([type]) => type === STRING);
  const sheets = [...recordsIn(main)].filter(([type]) => type === SHEET);
  return sheets.map(([, sheet]) => {
    const { cells, runs }: SheetFonts = { cells: new Map(), runs: new Map() };
    let [row, column] = [0, -1];
    for (const [type, body] of recordsIn(main.relationship(textAt(sheet, 8))?.part)) {
      if (type === ROW) [row, column] = [body.readUInt32LE(0), -1];
      if (type === ROW || (type > LAST_SHORT_CELL && type !== RICH_TEXT)) continue;
      const isShort = type > LAST_CELL && type !== RICH_TEXT;
      column = isShort ? column + 1 : body.readUInt32LE(0);
      const [key, value] = [keyOf({ row, column }), body.subarray(isShort ? 4 : 8)];
      const font = fonts[styles[body.readUIntLE(isShort ? 0 : 4, 3)] ?? 0] ?? {};
      cells.set(key, font);
      const isShared = type === SHARED_TEXT || type === LAST_SHORT_CELL;
      const string = isShared ? strings[value.readUInt32LE(0)]?.[1] : type === RICH_TEXT && value;
      const own = string ? runsIn(string, fonts) : [];
      if (own.length > 0) runs.set(key, [[0, font], ...own]);
    }
    return { cells, runs };
  });
}
