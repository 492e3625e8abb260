import { WorkbenchError } from "../../../src/support/errors.js";
import { unescapeXml } from "./escape.js";

/** XML that is not well formed. */
export class XmlError extends WorkbenchError {
  override name = "XmlError";
}

const [SPACE, BANG, DOUBLE_QUOTE, QUOTE, SLASH, COLON, EQUALS, GREATER, QUESTION] = [
  32, 33, 34, 39, 47, 58, 61, 62, 63,
];

/** Whether markup has a comment or CDATA, in which a tag is no tag. `<` is everywhere, so `!` is looked for first. */
export function hasUnparsedText(markup: string | Buffer): boolean {
  return markup.includes("!") && markup.includes("<!");
}

/**
 * Steps through the tags of a part too large for a tree. Names come without their prefix.
 *
 * @example for (const tag = new XmlScanner(xml); tag.next(); ) if (tag.opens("t")) texts.push(tag.readText());
 */
export class XmlScanner {
  /** Where the current tag begins and ends in the source. */
  start = 0;
  end = 0;
  /** `</a>` */
  closing = false;
  /** `<a/>` */
  empty = false;
  readonly source: string;
  private previousEnd = 0;
  private nameStart = 0;
  private nameEnd = 0;
  /** Four offsets for each attribute: its name's start and end, and its value's. */
  private readonly marks: number[] = [];
  private markCount = 0;

  constructor(source: string) {
    this.source = source;
  }

  /** Moves to the next tag, and is false at the end. */
  next(): boolean {
    const { source } = this;
    this.previousEnd = this.end;
    let at = source.charCodeAt(this.end) === 60 ? this.end : source.indexOf("<", this.end);
    for (; at !== -1; at = source.indexOf("<", this.skipMarkup(at))) {
      const first = source.charCodeAt(at + 1);
      if (first === BANG || first === QUESTION) continue;
      this.start = at;
      this.closing = first === SLASH;
      this.readTag(at + (this.closing ? 2 : 1));
      return true;
    }
    return false;
  }

  get name(): string {
    return this.source.slice(this.nameStart, this.nameEnd);
  }

  /** With its colon, or empty. */
  get prefix(): string {
    return this.source.slice(this.start + (this.closing ? 2 : 1), this.nameStart);
  }

  /** With its prefix. */
  get writtenName(): string {
    return this.source.slice(this.start + (this.closing ? 2 : 1), this.nameEnd);
  }

  opens(name: string): boolean {
    return !this.closing && this.spells(this.nameStart, this.nameEnd, name);
  }

  closes(name: string): boolean {
    return this.closing && this.spells(this.nameStart, this.nameEnd, name);
  }

  /** An attribute by its name as written. */
  attribute(name: string): string | undefined {
    const { marks } = this;
    for (let at = 0; at < this.markCount; at += 4) {
      if (!this.spells(marks[at] as number, marks[at + 1] as number, name)) continue;
      return unescapeXml(this.source.slice(marks[at + 2], marks[at + 3]));
    }
    return undefined;
  }

  /** Whether no attribute has a prefix or declares one. Throws if one is repeated, or holds a `<`. */
  hasPlainAttributes(): boolean {
    const { source, marks } = this;
    let isPlain = true;
    for (let at = 0; at < this.markCount; at += 4) {
      const [start, end] = [marks[at] as number, marks[at + 1] as number];
      if (source.charCodeAt(start - 1) > SPACE) throw this.badTag();
      for (let each = start; each < end; each++) isPlain &&= source.charCodeAt(each) !== COLON;
      isPlain &&= !this.spells(start, end, "xmlns");
      for (let other = 0; other < at; other += 4) {
        const from = marks[other] as number;
        if (source.charCodeAt(from) !== source.charCodeAt(start)) continue;
        if (this.spells(start, end, source.slice(from, marks[other + 1]))) throw this.badTag();
      }
    }
    if (this.markCount > 0 && source.lastIndexOf("<", this.end - 1) !== this.start) throw this.badTag();
    return isPlain;
  }

  /** Each attribute's name as written, and its value. */
  writtenAttributes(): Array<[name: string, value: string]> {
    const { source, marks } = this;
    const found: Array<[string, string]> = [];
    for (let at = 0; at < this.markCount; at += 4) {
      const value = source.slice(marks[at + 2], marks[at + 3]).replace(/\r\n|[\t\n\r]/g, " ");
      found.push([source.slice(marks[at], marks[at + 1]), unescapeXml(value)]);
    }
    return found;
  }

  /** Attributes by name without the prefix. A prefixed one is also under `:name`, which tells `r:id` from `id`. */
  attributes(): Record<string, string> {
    const found: Record<string, string> = {};
    for (let at = 0; at < this.markCount; at += 4) {
      const name = this.source.slice(this.marks[at], this.marks[at + 1]);
      const value = unescapeXml(this.source.slice(this.marks[at + 2], this.marks[at + 3]));
      const colon = name.indexOf(":");
      if (colon === -1) found[name] = value;
      else if (!name.startsWith("xmlns:")) {
        found[name.slice(colon)] = value;
        found[name.slice(colon + 1)] ??= value;
      }
    }
    return found;
  }

  /** The text between the previous tag and this one. */
  textBefore(): string {
    const text = this.source.slice(this.previousEnd, this.start);
    if (!text.includes("<")) return unescapeXml(text);
    const pieces = text.split(/<!\[CDATA\[(.*?)]]>|<!--.*?-->|<\?.*?\?>/s);
    return pieces.map((piece = "", index) => (index % 2 === 1 ? piece : unescapeXml(piece))).join("");
  }

  /** From an opening tag: moves to the element's end, and gives all the text inside it. */
  readText(): string {
    let text = "";
    for (let depth = this.empty ? 0 : 1; depth > 0; ) {
      if (!this.next()) throw new XmlError("the XML ends inside an element");
      text += this.textBefore();
      if (!this.empty) depth += this.closing ? -1 : 1;
    }
    return text;
  }

  private spells(start: number, end: number, name: string): boolean {
    if (end - start !== name.length) return false;
    for (let at = start; at < end; at++) if (this.source.charCodeAt(at) !== name.charCodeAt(at - start)) return false;
    return true;
  }

  private skipMarkup(at: number): number {
    const { source } = this;
    const ending = source.startsWith("<![CDATA[", at) ? "]]>" : source.startsWith("<!--", at) ? "-->" : "?>";
    if (ending === "?>" && source.charCodeAt(at + 1) === BANG) throw new XmlError("the XML has a DOCTYPE");
    const end = source.indexOf(ending, at + (ending === "-->" ? 4 : 2));
    if (end === -1) throw new XmlError(`the XML ends before "${ending}"`);
    return end + ending.length;
  }

  private readTag(from: number): void {
    const { source, marks } = this;
    let at = from;
    let code = source.charCodeAt(at);
    this.nameStart = from;
    for (; code > SPACE && code !== GREATER && code !== SLASH; code = source.charCodeAt(++at)) {
      if (code === COLON) this.nameStart = at + 1;
    }
    this.nameEnd = at;
    let count = 0;
    for (;;) {
      while (code <= SPACE) code = source.charCodeAt(++at);
      if (code === GREATER || code === SLASH) break;
      marks[count++] = at;
      while (code > SPACE && code !== EQUALS && code !== GREATER) code = source.charCodeAt(++at);
      marks[count++] = at;
      while (code <= SPACE || code === EQUALS) code = source.charCodeAt(++at);
      const quote = code;
      if (quote !== DOUBLE_QUOTE && quote !== QUOTE) throw this.badTag();
      marks[count++] = ++at;
      while (at < source.length && source.charCodeAt(at) !== quote) at++;
      marks[count++] = at;
      code = source.charCodeAt(++at);
    }
    this.markCount = count;
    this.empty = code === SLASH;
    if (this.empty && source.charCodeAt(++at) !== GREATER) throw this.badTag();
    this.end = at + 1;
  }

  private badTag(): XmlError {
    return new XmlError(`the XML has a broken tag: ${this.source.slice(this.start, this.start + 40)}`);
  }
}
