const [QUOTE, MINUS, POINT, ZERO, LESS, GREATER, UPPER_A] = [34, 45, 46, 48, 60, 62, 65];
const [TYPE_BOOLEAN, TYPE_NUMBER, TYPE_SHARED] = [98, 110, 115];
/** Four characters as one number, so that they are compared in one step. */
const word = (text: string): number => Buffer.from(text).readInt32LE();
const [CELL, ADDRESS, STYLE, TYPE] = [word("<c r"), word(' r="'), word('" s='), word('" t=')];
const [VALUE, VALUE_END, CELL_END, EMPTY] = [word("><v>"), word("</v>"), word("</c>"), word('"/><')];
/** Up to 15 digits and a power of ten are both exact, so their quotient is the nearest number, as `Number` gives. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

const ROW_BREAK = /<\/row><row r="[1-9]\d{0,6}"(?: (?!hidden)[\w:]+="[^"<]*"){0,16}>/y;

/** A byte for each character of `xml`, which was decoded from `bytes`. Only those of ASCII stand for themselves. */
function codesOf(xml: string, bytes: Uint8Array): Uint8Array {
  if (xml.length === bytes.length) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  const codes = new Uint8Array(xml.length);
  for (let at = 0; at < codes.length; at++) codes[at] = Math.min(xml.charCodeAt(at), 0xff);
  return codes;
}

/**
 * Nearly every cell of a large sheet is spelt `<c r="B7" s="1" t="s"><v>12</v></c>` or `<c r="B7" s="1"/>`. This reads
 * those forms, and only those, without making a string. Any other is left to the scanner.
 */
export class PlainCell {
  column = 0;
  style = 0;
  /** What `number` is: `shared` is the index of a shared string. */
  type: "number" | "shared" | "boolean" | "empty" = "empty";
  number = 0;
  /** Where the cell's markup ends. */
  end = 0;
  private readonly xml: string;
  private readonly codes: Uint8Array;
  private readonly words: DataView;

  constructor(xml: string, bytes: Uint8Array) {
    this.xml = xml;
    this.codes = codesOf(xml, bytes);
    this.words = new DataView(this.codes.buffer, this.codes.byteOffset, this.codes.length);
  }

  /** False if what begins there is not such a cell. */
  read(start: number): boolean {
    const { codes } = this;
    if (this.wordAt(start) !== CELL || this.wordAt(start + 2) !== ADDRESS) return false;
    let at = start + 6;
    let column = 0;
    for (let code = codes[at] as number; code >= UPPER_A && code < UPPER_A + 26; code = codes[++at] as number) {
      column = column * 26 + code - UPPER_A + 1;
    }
    if (column === 0) return false;
    this.column = column - 1;
    at = this.readDigits(at, 0);
    this.style = 0;
    if (this.wordAt(at) === STYLE && codes[at + 4] === QUOTE) {
      at = this.readDigits(at + 5, 0);
      this.style = this.number;
    }
    this.type = "number";
    if (this.wordAt(at) === TYPE && codes[at + 4] === QUOTE) {
      const code = codes[at + 5];
      if (code === TYPE_SHARED) this.type = "shared";
      else if (code === TYPE_BOOLEAN) this.type = "boolean";
      else if (code !== TYPE_NUMBER) return false;
      at += 6;
    }
    if (codes[at] === QUOTE && codes[at + 1] === GREATER)
      return this.wordAt(at + 1) === VALUE && this.readValue(at + 5);
    this.type = "empty";
    this.end = at + 3;
    return this.wordAt(at) === EMPTY;
  }

  /** Whether one row ends there and a visible one opens. `number` is then the new one's, from 1. */
  readRowBreak(start: number): boolean {
    ROW_BREAK.lastIndex = start;
    if (!ROW_BREAK.test(this.xml)) return false;
    this.readDigits(start + '</row><row r="'.length, 0);
    this.end = ROW_BREAK.lastIndex;
    return true;
  }

  private readValue(start: number): boolean {
    const { codes } = this;
    const first = codes[start] === MINUS ? start + 1 : start;
    const point = this.readDigits(first, 0);
    let end = codes[point] === POINT ? this.readDigits(point + 1, this.number) : point;
    if (point === first) return false;
    if (codes[end] !== LESS || end - first > EXACT_DIGITS) {
      end = this.xml.indexOf("<", end);
      this.number = Number(this.xml.slice(start, end));
      if (end === -1 || !Number.isFinite(this.number)) return false;
    } else {
      if (end > point) this.number /= POWERS_OF_TEN[end - point - 1] as number;
      if (first > start) this.number = -this.number;
    }
    this.end = end + 8;
    return this.wordAt(end) === VALUE_END && this.wordAt(end + 4) === CELL_END;
  }

  /** Appends the digits to `number`, and gives where they end. */
  private readDigits(start: number, number: number): number {
    const { codes } = this;
    let at = start;
    let value = number;
    for (let code = codes[at] as number; code >= ZERO && code <= ZERO + 9; code = codes[++at] as number) {
      value = value * 10 + (code - ZERO);
    }
    this.number = value;
    return at;
  }

  private wordAt(at: number): number {
    return at + 4 <= this.codes.length ? this.words.getInt32(at, true) : 0;
  }
}
