import { columnName } from "../../workbook/address.js";
import { escapeAttribute, escapeXml, unescapeXml } from "../../xml/escape.js";
import { hasUnparsedText, XmlScanner } from "../../xml/scanner.js";
import { columnIndex } from "../read-sheet.js";

/** Attributes by their names as the file writes them. */
export type WrittenCell = Readonly<Record<string, string | undefined>>;

export interface StoredFormula {
  readonly text: string;
  /** Such as `t`, `ref` and `si`. */
  readonly attributes: WrittenCell;
}

/** A cell as the file holds it, wherever it stands. */
export interface StoredCell {
  readonly style: number;
  /** All but `r` and `s`. */
  readonly attributes: WrittenCell;
  readonly formula?: StoredFormula | undefined;
  /** The markup of its value, with no prefix. */
  readonly value: string;
}

export interface RowContent {
  /** All but `r` and `spans`, which is only a hint. */
  attributes: WrittenCell;
  /** By column, with holes. */
  cells: Array<StoredCell | undefined>;
}

const ROW_NUMBERS = /(<(?:\w+:)?(?:c|row)\s(?:[^>]*?\s)?r\s*=\s*["'][A-Za-z]*)\d+/g;
const FORMULA_TAG = /<(?:\w+:)?f[\s>]/;
/** What follows the address in nearly every cell with a formula. It takes the style, the formula and its text. */
const PLAIN_FORMULA =
  /( s="\d+")?(?: t="(?:n|str|b|e)")?>(<f(?: [^>]*)?(?:\/>|>([^<]*)<\/f>))(?:<v>[^<]*<\/v>|<v\/>)?<\/c>/y;

function attributesOf(tag: XmlScanner, skipped: string): WrittenCell {
  const found: Record<string, string> = {};
  for (const [name, value] of tag.writtenAttributes()) if (name !== "r" && name !== skipped) found[name] = value;
  return found;
}

function attributesXml(attributes: WrittenCell): string {
  let markup = "";
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== undefined) markup += ` ${name}="${escapeAttribute(value)}"`;
  }
  return markup;
}

function readCell(tag: XmlScanner): StoredCell {
  const { prefix, source } = tag;
  const [style, attributes] = [Number(tag.attribute("s") ?? 0), attributesOf(tag, "s")];
  let formula: StoredFormula | undefined;
  let value = "";
  for (const hasContent = !tag.empty; hasContent && tag.next() && !tag.closes("c"); ) {
    if (tag.opens("f")) formula = { attributes: attributesOf(tag, "r"), text: tag.readText() };
    else {
      const { start } = tag;
      tag.readText();
      value += source.slice(start, tag.end);
    }
  }
  if (prefix) value = value.replaceAll(`<${prefix}`, "<").replaceAll(`</${prefix}`, "</");
  return { style, attributes, formula, value };
}

function parseRow(source: string): RowContent {
  const tag = new XmlScanner(source);
  tag.next();
  const content: RowContent = { attributes: attributesOf(tag, "spans"), cells: [] };
  for (let column = -1; tag.next(); ) {
    if (!tag.opens("c")) continue;
    column = columnIndex(tag, column);
    content.cells[column] = readCell(tag);
  }
  return content;
}

function formulaXml({ attributes, text }: StoredFormula): string {
  return text ? `<f${attributesXml(attributes)}>${escapeXml(text)}</f>` : `<f${attributesXml(attributes)}/>`;
}

/** Our markup, for a part whose elements have a prefix. */
export function withPrefix(prefix: string, markup: string): string {
  return prefix ? markup.replace(/<\/?(?=\w+[\s/>])/g, (open) => open + prefix) : markup;
}

function rowXml({ attributes, cells }: RowContent, row: number): string {
  // Joined, since text that is added to keeps every piece alive.
  const pieces = [`<row r="${row + 1}"${attributesXml(attributes)}>`];
  cells.forEach((cell, column) => {
    if (!cell) return;
    const open = `<c r="${columnName(column)}${row + 1}"${cell.style ? ` s="${cell.style}"` : ""}`;
    const inner = (cell.formula ? formulaXml(cell.formula) : "") + cell.value;
    pieces.push(`${open}${attributesXml(cell.attributes)}${inner ? `>${inner}</c>` : "/>"}`);
  });
  pieces.push("</row>");
  return pieces.join("");
}

/** One row of a sheet. It stays the text that the file has until its cells are needed, and goes back to text after. */
export class StoredRow {
  private source: string;
  /** The row that `source` says it is. */
  private sourceRow: number;
  private content: RowContent | undefined;
  private isChanged = false;

  constructor(source: string, sourceRow: number) {
    this.source = source;
    this.sourceRow = sourceRow;
  }

  get isOpen(): boolean {
    return this.content !== undefined;
  }

  /** False only if it has none, or none whose markup holds the clue. */
  mayHaveFormulas(clue = ""): boolean {
    return this.isChanged || (this.source.includes(clue) && FORMULA_TAG.test(this.source));
  }

  read(): Readonly<RowContent> {
    this.content ??= parseRow(this.source);
    return this.content;
  }

  /** What you change in it before `close` is saved. */
  change(): RowContent {
    this.isChanged = true;
    return this.read();
  }

  /** Gives a formula a new value without taking the row apart. False if the cell is not plain, or has another formula. */
  setResult(column: number, formula: string, type: string | undefined, value: string): boolean {
    const { source } = this;
    const opening = `<c r="${columnName(column)}${this.sourceRow + 1}"`;
    const start = this.content || hasUnparsedText(source) ? -1 : source.indexOf(opening);
    PLAIN_FORMULA.lastIndex = start + opening.length;
    const [, style = "", markup, text] = (start !== -1 && PLAIN_FORMULA.exec(source)) || [];
    if (markup === undefined || (text !== undefined && unescapeXml(text) !== formula)) return false;
    const [before, after] = [source.slice(0, start), source.slice(PLAIN_FORMULA.lastIndex)];
    this.source = [before, opening, style, type ? ` t="${type}">` : ">", markup, value, "</c>", after].join("");
    return true;
  }

  close(prefix: string): void {
    if (this.content && this.isChanged) this.source = withPrefix(prefix, rowXml(this.content, this.sourceRow));
    this.content = undefined;
    this.isChanged = false;
  }

  xml(row: number, prefix: string): string {
    if (this.content && this.isChanged) return withPrefix(prefix, rowXml(this.content, row));
    return row === this.sourceRow ? this.source : this.source.replace(ROW_NUMBERS, `$01${row + 1}`);
  }
}
