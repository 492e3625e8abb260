const [QUOTE, MINUS, POINT, ZERO, LESS, GREATER, UPPER_A] = [34, 45, 46, 48, 60, 62, 65];
/** Up to 15 digits and a power of ten are both exact, so their quotient is the nearest number, as `Number` gives. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/**
 * Nearly every cell of a large sheet is spelt `<c r="B7" s="1" t="s"><v>12</v></c>`. This reads that form, and only
 * that, without making a string. Any other is left to the scanner.
 */
export class PlainCell {
  column = 0;
  style = 0;
  /** A number, the index of a shared string, or a boolean. */
  type: "n" | "s" | "b" = "n";
  number = 0;
  /** Where the cell's markup ends. */
  end = 0;
  private readonly xml: string;

  constructor(xml: string) {
    this.xml = xml;
  }

  /** False if what begins there is not such a cell. */
  read(start: number): boolean {
    const { xml } = this;
    if (!this.spells(start, '<c r="')) return false;
    let at = start + 6;
    let column = 0;
    for (
      let letter = xml.charCodeAt(at) - UPPER_A;
      letter >= 0 && letter < 26;
      letter = xml.charCodeAt(++at) - UPPER_A
    ) {
      column = column * 26 + letter + 1;
    }
    this.column = column - 1;
    at = this.readDigits(at, 0);
    this.style = 0;
    if (this.spells(at, '" s="')) {
      at = this.readDigits(at + 5, 0);
      this.style = this.number;
    }
    this.type = "n";
    if (this.spells(at, '" t="')) {
      const type = xml[at + 5];
      if (type !== "s" && type !== "n" && type !== "b") return false;
      this.type = type;
      at += 6;
    }
    const isOpen = column > 0 && xml.charCodeAt(at) === QUOTE && xml.charCodeAt(at + 1) === GREATER;
    return isOpen && this.spells(at + 2, "<v>") && this.readValue(at + 5);
  }

  private readValue(start: number): boolean {
    const { xml } = this;
    const first = xml.charCodeAt(start) === MINUS ? start + 1 : start;
    const point = this.readDigits(first, 0);
    let end = xml.charCodeAt(point) === POINT ? this.readDigits(point + 1, this.number) : point;
    if (point === first) return false;
    if (xml.charCodeAt(end) !== LESS || end - first > EXACT_DIGITS) {
      end = xml.indexOf("<", end);
      this.number = Number(xml.slice(start, end));
    } else {
      if (end > point) this.number /= POWERS_OF_TEN[end - point - 1] as number;
      if (first > start) this.number = -this.number;
    }
    this.end = end + 8;
    return Number.isFinite(this.number) && this.spells(end, "</v></c>");
  }

  /** Appends the digits to `number`, and gives where they end. */
  private readDigits(start: number, number: number): number {
    let at = start;
    let value = number;
    for (
      let digit = this.xml.charCodeAt(at) - ZERO;
      digit >= 0 && digit <= 9;
      digit = this.xml.charCodeAt(++at) - ZERO
    ) {
      value = value * 10 + digit;
    }
    this.number = value;
    return at;
  }

  private spells(start: number, text: string): boolean {
    for (let at = 0; at < text.length; at++) if (this.xml.charCodeAt(start + at) !== text.charCodeAt(at)) return false;
    return true;
  }
}
