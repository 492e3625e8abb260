// The fonts of an xls file's cells, which SheetJS doesn't give. The records are those of [MS-XLS], section 2.4.
import { CFB } from "@e965/xlsx";
import { asBuffer } from "../../../src/support/bytes.js";
import { keyOf } from "./address.js";
import type { RunStyle } from "./workbook.js";

/** A sheet's fonts by `keyOf`, and for text in several fonts, where each run starts. */
export interface SheetFonts {
  cells: Map<number, RunStyle>;
  runs: Map<number, Array<[start: number, font: RunStyle]>>;
}

const [BOF, EOF, FONT, XF, SHEET, SST, CONTINUE] = [0x809, 0x0a, 0x31, 0xe0, 0x85, 0xfc, 0x3c];
const [SHARED_TEXT, MANY_NUMBERS] = [0xfd, 0xbd];
/** Those that begin with a row, a column and a style: shared text, number, short number, formula and text. */
const CELLS = new Set([SHARED_TEXT, 0x203, 0x27e, 0x06, 0x204]);
const EXCEL_97 = 0x600;
/** No font has this index. */
const SKIPPED_FONT = 4;

/** The records of the workbook's globals, or of one sheet, without those of its charts. */
function* recordsFrom(stream: Buffer, start: number): Generator<[type: number, body: Buffer]> {
  for (let [at, depth] = [start, 0]; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const type = stream.readUInt16LE(at);
    if (type === BOF) depth++;
    if (type === EOF && --depth <= 0) return;
    if (depth === 1) yield [type, stream.subarray(at + 4, at + 4 + stream.readUInt16LE(at + 2))];
  }
}

/** What the font records of xls and xlsb share. They differ in where the weight is. */
export function fontLooks(body: Buffer, weightAt: number): RunStyle {
  return {
    struck: (body.readUInt16LE(2) & 8) !== 0,
    bold: body.readUInt16LE(weightAt) >= 600,
    raised: body.readUInt16LE(weightAt + 2) === 1,
    lowered: body.readUInt16LE(weightAt + 2) === 2,
  };
}

function fontOf(body: Buffer): RunStyle {
  const isWide = (body.readUInt8(15) & 1) === 1;
  return {
    ...fontLooks(body, 6),
    font: body.toString(isWide ? "utf16le" : "latin1", 16, 16 + body.readUInt8(14) * (isWide ? 2 : 1)),
  };
}

/** Each shared string's runs, as a start and a font's index. The table goes on over several records. */
function sharedRuns(pieces: Buffer[]): Map<number, Array<[number, number]>> {
  const table = Buffer.concat(pieces);
  let end = 0;
  const ends = pieces.map(({ length }) => {
    end += length;
    return end;
  });
  const found = new Map<number, Array<[number, number]>>();
  let [at, piece] = [8, 0];
  const take = (bytes: number): number => {
    at += bytes;
    return table.readUIntLE(at - bytes, bytes);
  };
  for (let index = 0; at < table.length; index++) {
    let [left, flags] = [take(2), take(1)];
    const [runs, extra] = [flags & 8 ? take(2) : 0, flags & 4 ? take(4) : 0];
    while (left > 0) {
      while (Number(ends[piece]) < at) piece++;
      const width = flags & 1 ? 2 : 1;
      const here = Math.min(left, Math.floor((Number(ends[piece]) - at) / width));
      [left, at] = [left - here, at + here * width];
      // Where a record ends inside the characters, the next says again how wide they are.
      if (left > 0) flags = take(1);
    }
    if (runs > 0)
      found.set(
        index,
        Array.from({ length: runs }, () => [take(2), take(2)]),
      );
    at += extra;
  }
  return found;
}

/** For each sheet, in order. None for a file from before Excel 97. */
export function readXlsFonts(bytes: Uint8Array): SheetFonts[] {
  const content = CFB.find(CFB.read(asBuffer(bytes), { type: "buffer" }), "/Workbook")?.content;
  const stream = Buffer.from(content ?? []);
  if (stream.length < 6 || stream.readUInt16LE(4) !== EXCEL_97) return [];
  const [fonts, styles, starts, strings]: [RunStyle[], number[], number[], Buffer[]] = [[], [], [], []];
  let continued = 0;
  for (const [type, body] of recordsFrom(stream, 0)) {
    if (type !== CONTINUE) continued = type;
    if (type === FONT) fonts.push(...(fonts.length === SKIPPED_FONT ? [{}] : []), fontOf(body));
    else if (type === XF) styles.push(body.readUInt16LE(0));
    else if (type === SHEET) starts.push(body.readUInt32LE(0));
    else if (continued === SST) strings.push(body);
  }
  const shared = sharedRuns(strings);
  return starts.map((start) => {
    const { cells, runs }: SheetFonts = { cells: new Map(), runs: new Map() };
    for (const [type, body] of recordsFrom(stream, start)) {
      const count = type === MANY_NUMBERS ? (body.length - 6) / 6 : Number(CELLS.has(type));
      for (let at = 0; at < count; at++) {
        const key = keyOf({ row: body.readUInt16LE(0), column: body.readUInt16LE(2) + at });
        const font = fonts[styles[body.readUInt16LE(4 + 6 * at)] ?? 0] ?? {};
        cells.set(key, font);
        const own = type === SHARED_TEXT ? shared.get(body.readUInt32LE(6)) : undefined;
        if (own)
          runs.set(key, [[0, font], ...own.map(([from, index]): [number, RunStyle] => [from, fonts[index] ?? {}])]);
      }
    }
    return { cells, runs };
  });
}
