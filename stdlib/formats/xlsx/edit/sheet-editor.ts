import { asBuffer } from "../../../../src/support/bytes.js";
import type { Part } from "../../opc/package.js";
import { type Area, areaAt, areaText, type Position, parseArea, spanning } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
import { parseXml } from "../../xml/parse.js";
import { hasUnparsedText, XmlScanner } from "../../xml/scanner.js";
import { writeXml } from "../../xml/write.js";
import { rowIndex } from "../read-sheet.js";
import { type RowContent, type StoredCell, type StoredFormula, StoredRow, withPrefix } from "./stored-row.js";

/** Rows that are held as cells at one time, which takes several times the room of their text. */
const OPEN_ROWS = 256;
/** Rows pass between text and bytes in pieces of about this length: short enough that the text dies young. */
const PIECE_LENGTH = 1 << 15;
const MAX_BYTES_PER_UNIT = 3;
/** Each buffer for rows is this many times the last, up to so many bytes. */
const [GROWTH, MAX_ROOM] = [8, 1 << 28];
/** The start of a sheet, where its rows begin, is looked for in this many bytes, and then in four times as many. */
const HEAD_BYTES = 1 << 14;
const SHEET_DATA = /<((?:[\w.-]+:)?)sheetData\s*(\/?)>/;

/** In a few buffers that grow fast, since many small ones set off a collection for every 64 MB. Unused room is free. */
function bytesOf(texts: Iterable<string>): Uint8Array[] {
  const filled: Uint8Array[] = [];
  let [buffer, length, text] = [Buffer.alloc(0), 0, ""];
  const write = (): void => {
    const most = text.length * MAX_BYTES_PER_UNIT;
    if (length + most > buffer.length) {
      filled.push(buffer.subarray(0, length));
      [buffer, length] = [Buffer.allocUnsafeSlow(most + Math.min(buffer.length * GROWTH, MAX_ROOM)), 0];
    }
    length += buffer.write(text, length);
    text = "";
  };
  for (const each of texts) {
    text += each;
    if (text.length >= PIECE_LENGTH) write();
  }
  write();
  return [...filled, buffer.subarray(0, length)];
}

/** A sheet's bytes as its rows and the text around them. */
function split(whole: Buffer): { head: string; rows: Uint8Array; tail: string; prefix: string } {
  let found: RegExpExecArray | null = null;
  for (let size = HEAD_BYTES; !found; size *= 4) {
    found = SHEET_DATA.exec(whole.toString("latin1", 0, size));
    if (found || size <= whole.length) continue;
    const root = parseXml(whole.toString());
    if (root.name !== "x:worksheet" || root.child("x:sheetData")) throw new Error("there is no place for cells");
    root.ensure("x:sheetData");
    return split(Buffer.from(writeXml(root)));
  }
  const [tag, prefix = "", isEmpty] = found;
  const start = found.index + tag.length;
  const end = isEmpty ? start : whole.lastIndexOf(`</${prefix}sheetData`);
  if (end < start) throw new Error("the XML ends among the cells");
  const tail = whole.toString("utf8", isEmpty ? end : whole.indexOf(">", end) + 1);
  return { head: whole.toString("utf8", 0, found.index), rows: whole.subarray(start, end), tail, prefix };
}

/** One worksheet, to change. Its rows are too many for a tree, so they are held apart from the rest of its XML. */
export class SheetEditor {
  readonly part: Part;
  /** The worksheet's XML, with its `sheetData` empty. */
  readonly root: XmlElement;
  /** The columns whose width the edit has set. */
  readonly sized = new Set<number>();
  private readonly prefix: string;
  private frame: [head: string, tail: string];
  /** The rows' markup, until they are needed one by one. */
  private unread: Uint8Array[];
  private stored: Array<StoredRow | undefined> | undefined;
  private readonly opened = new Set<StoredRow>();
  private isChanged = false;
  private hasFormulas: boolean | undefined;
  /** What has been written since the sheet's `dimension` was last made to hold it. */
  private written: Area | undefined;

  constructor(part: Part) {
    const bytes = part.bytes();
    const isUtf16 = (bytes[0] as number) >= 0xfe;
    const { head, rows, tail, prefix } = part.reading(() =>
      split(isUtf16 ? Buffer.from(part.text().replace(/utf-16/i, "UTF-8")) : asBuffer(bytes)),
    );
    this.part = part;
    this.prefix = prefix;
    this.frame = [head, tail];
    this.unread = [rows];
    this.root = part.reading(() => parseXml(`${head}<${prefix}sheetData/>${tail}`));
  }

  /** One more than its last row. */
  get height(): number {
    return this.rows.length;
  }

  /** False only if it has none. It doesn't take the rows apart. */
  get mayHaveFormulas(): boolean {
    this.hasFormulas ??= this.unread.some((piece) => asBuffer(piece).includes(`<${this.prefix}f`));
    return this.hasFormulas;
  }

  row(row: number): Readonly<RowContent> | undefined {
    const stored = this.rows[row];
    return stored && this.open(stored).read();
  }

  cell({ row, column }: Position): StoredCell | undefined {
    return this.row(row)?.cells[column];
  }

  /** Calls `change` with a row's content, adding the row if need be. Don't keep what it is given. */
  changeRow(row: number, change: (content: RowContent) => void): void {
    this.rows[row] ??= new StoredRow(withPrefix(this.prefix, `<row r="${row + 1}"/>`), row);
    change(this.open(this.rows[row]).change());
    this.isChanged = true;
  }

  /** Stores a cell as it is. `writeCells` also looks after what depends on it. */
  put(position: Position, cell: StoredCell | undefined): void {
    if (!cell && !this.cell(position)) return;
    this.changeRow(position.row, ({ cells }) => {
      cells[position.column] = cell;
    });
    if (cell?.formula) this.hasFormulas = true;
    if (cell) this.written = spanning(this.written ?? areaAt(position), areaAt(position));
  }

  /** The quick way to store what a formula gives. False if it takes `put`. */
  putResult({ row, column }: Position, formula: string, type: string | undefined, value: string): boolean {
    const isPut = this.rows[row]?.setResult(column, formula, type, value) ?? false;
    this.isChanged ||= isPut;
    return isPut;
  }

  /** The cells that the file holds in an area, in reading order. */
  *cellsIn({ top, left, bottom, right }: Area): Generator<[Position, StoredCell]> {
    for (let row = top; row <= Math.min(bottom, this.height - 1); row++) {
      const cells = this.row(row)?.cells ?? [];
      for (let column = left; column <= Math.min(right, cells.length - 1); column++) {
        const cell = cells[column];
        if (cell) yield [{ row, column }, cell];
      }
    }
  }

  /** With `clue`, rows whose markup lacks that text may be passed over. */
  *formulaCells(clue = ""): Generator<[Position, StoredCell, StoredFormula]> {
    if (!this.mayHaveFormulas) return;
    for (let row = 0; row < this.height; row++) {
      if (!this.rows[row]?.mayHaveFormulas(clue)) continue;
      const cells = this.row(row)?.cells ?? [];
      for (let column = 0; column < cells.length; column++) {
        const cell = cells[column];
        if (cell?.formula) yield [{ row, column }, cell, cell.formula];
      }
    }
  }

  /** Puts each row where `to` says, or drops it. Nothing that refers to the rows is changed. */
  renumberRows(to: (row: number) => number | undefined): void {
    const moved: Array<StoredRow | undefined> = [];
    this.rows.forEach((stored, row) => {
      const place = stored && to(row);
      if (place !== undefined) moved[place] = stored;
    });
    this.stored = moved;
    this.isChanged = true;
  }

  /** Replaces all its rows with these, which are markup with no prefix. */
  replaceRows(rows: Iterable<string>): void {
    this.unread = bytesOf(rows);
    this.stored = this.hasFormulas = undefined;
    this.isChanged = true;
  }

  /** Its XML as last flushed, with the rows that `keeps` chooses. Each other row has only what `cellsOf` gives it. */
  xmlWith(keeps: (row: number) => boolean, cellsOf: (row: number) => string): string {
    const { prefix, frame } = this;
    const rows = this.rows.map((stored, row) => {
      if (keeps(row)) return stored?.xml(row, prefix);
      const cells = cellsOf(row);
      return cells && withPrefix(prefix, `<row r="${row + 1}">${cells}</row>`);
    });
    return `${frame[0]}<${prefix}sheetData>${rows.join("")}</${prefix}sheetData>${frame[1]}`;
  }

  /** Brings its part up to date. */
  flush(): void {
    const { root, prefix } = this;
    const dimension = root.child("x:dimension");
    const before = parseArea(dimension?.attributes.ref ?? "");
    if (this.written) dimension?.set({ ref: areaText(spanning(before ?? this.written, this.written)) });
    if (root.changed) {
      const { head, tail } = split(Buffer.from(writeXml(root)));
      this.isChanged ||= head !== this.frame[0] || tail !== this.frame[1];
      this.frame = [head, tail];
    }
    if (!this.isChanged) return;
    const head = Buffer.from(`${this.frame[0]}<${prefix}sheetData>`);
    const tail = Buffer.from(`</${prefix}sheetData>${this.frame[1]}`);
    const whole = Buffer.concat([head, ...(this.stored ? bytesOf(this.rowsXml()) : this.unread), tail]);
    this.part.replace(whole);
    this.unread = [whole.subarray(head.length, whole.length - tail.length)];
    this.isChanged = false;
    this.written = undefined;
  }

  private *rowsXml(): Generator<string> {
    for (const [row, stored] of this.rows.entries()) if (stored) yield stored.xml(row, this.prefix);
  }

  private open(row: StoredRow): StoredRow {
    if (row.isOpen) return row;
    if (this.opened.size >= OPEN_ROWS) {
      for (const each of this.opened) each.close(this.prefix);
      this.opened.clear();
    }
    this.part.reading(() => row.read());
    this.opened.add(row);
    return row;
  }

  private get rows(): Array<StoredRow | undefined> {
    this.stored ??= this.part.reading(() => this.readRows());
    return this.stored;
  }

  private readRows(): Array<StoredRow | undefined> {
    const rows: Array<StoredRow | undefined> = [];
    const closing = `</${this.prefix}row>`;
    let row = -1;
    for (const bytes of this.unread.map(asBuffer)) {
      const isPlain = !hasUnparsedText(bytes);
      for (let start = 0, end = 0; start < bytes.length; start = end) {
        const cut = isPlain ? bytes.indexOf(closing, start + PIECE_LENGTH) : -1;
        end = cut === -1 ? bytes.length : cut + closing.length;
        const text = bytes.toString("utf8", start, end);
        for (const tag = new XmlScanner(text); tag.next(); ) {
          if (!tag.opens("row")) continue;
          const [from, isNumbered] = [tag.start, tag.attribute("r") !== undefined];
          row = rowIndex(tag, row);
          const close = isPlain && !tag.empty ? text.indexOf(closing, tag.end) : -1;
          if (close === -1) tag.readText();
          else tag.end = close + closing.length;
          const source = text.slice(from, tag.end);
          rows[row] = new StoredRow(isNumbered ? source : source.replace("row", `row r="${row + 1}"`), row);
        }
      }
    }
    this.hasFormulas = this.mayHaveFormulas;
    this.unread = [];
    return rows;
  }
}
