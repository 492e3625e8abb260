import { graphicLines } from "../../drawing/graphic.js";
import { DIRECTION_MARKS } from "../../fonts/scripts.js";
import type { Part } from "../../opc/package.js";
import { equationText } from "../../text/equations.js";
import { type MarkedPiece, markedText, tickBox } from "../../text/marks.js";
import { inFont, symbolSign } from "../../text/symbol-fonts.js";
import type { XmlElement } from "../../xml/element.js";
import { charactersOf, isOn, plainText, shownChildren, valAt } from "../markup.js";
import type { Styles } from "../styles.js";

/** In half-points. Text that is shifted by less has only been nudged into line. */
const RAISED_BY = 4;

/** What a reader met and could not turn into text. */
export type Unread = "picture" | "object" | "symbol" | "graphic" | "chunk" | "numberField" | "hidden";

/** What the paragraphs of one file share. */
export interface Reading {
  styles: Styles;
  links: Array<{ text: string; url: string }>;
  unread: Unread[];
  /** The mark of the note that a reference leads to, such as "1" or "e1". */
  markOf(reference: XmlElement): string;
}

interface OpenField {
  instruction: string;
  /** Where its result starts among its paragraph's pieces. Undefined while its instruction lasts. */
  from?: number;
}

/** What one of the old kind of form fields shows, unless that is typed text. */
function formValue(form: XmlElement | undefined): string {
  const [box, list] = [form?.child("w:checkBox"), form?.child("w:ddList")];
  if (box) return tickBox(isOn(box.child("w:checked") ?? box.child("w:default")));
  const chosen = Number(valAt(list, "w:result") ?? valAt(list, "w:default") ?? 0);
  return valAt(list?.all("w:listEntry")[chosen]) ?? "";
}

/** Reads the paragraphs of one part, in order, since a field can reach over many. */
export class InlineReader {
  readonly part: Part;
  private readonly reading: Reading;
  private readonly fields: OpenField[] = [];
  private pieces: Array<MarkedPiece & { shifted?: boolean }> = [];
  private floating: Array<XmlElement | string> = [];

  constructor(part: Part, reading: Reading) {
    this.part = part;
    this.reading = reading;
  }

  /** A paragraph's text, then its text boxes and the lines of its charts and diagrams. */
  read(paragraph: XmlElement): { text: string; floating: Array<XmlElement | string> } {
    [this.pieces, this.floating] = [[], []];
    this.visit(paragraph, {});
    // An instruction that is never ended would hide the rest of the document.
    if (this.fields.some(({ from }) => from === undefined) && !paragraph.descendants("w:instrText").length)
      this.fields.length = 0;
    const { pieces, floating } = this;
    const hasBaseline = pieces.some(({ shifted, text }) => !shifted && text.trim());
    for (const piece of pieces) piece.raised ||= piece.shifted && hasBaseline;
    return { text: markedText(pieces).trimEnd(), floating };
  }

  private add(text: string, format: object = {}): void {
    if (text.includes("\ufffd")) this.reading.unread.push("symbol");
    if (this.fields.every(({ from }) => from !== undefined)) this.pieces.push({ ...format, text });
  }

  private link(url: string | undefined, from: number): void {
    if (url) this.reading.links.push({ text: markedText(this.pieces.slice(from)).trim(), url });
  }

  private visitRun(run: XmlElement): void {
    const { styles, unread } = this.reading;
    if (styles.isSet(run, "w:vanish")) {
      if (plainText(run).trim()) unread.push("hidden");
      const shown = this.pieces.length;
      for (const child of run.all("w:fldChar", "w:instrText")) this.visit(child, {});
      this.pieces.length = shown;
      return;
    }
    const alignment = valAt(styles.runProperty(run, "w:vertAlign"));
    const format = {
      raised: alignment === "superscript",
      lowered: alignment === "subscript",
      struck: styles.isSet(run, "w:strike") || styles.isSet(run, "w:dstrike"),
      shifted: Number(valAt(styles.runProperty(run, "w:position"))) >= RAISED_BY,
    };
    for (const child of shownChildren(run)) {
      if (child.name === "w:t") this.add(inFont(child.text.replace(DIRECTION_MARKS, ""), styles.fontOf(run)), format);
      else this.visit(child, format);
    }
  }

  private endField({ instruction, from }: OpenField): void {
    const [, name = "", rest = ""] = /^\s*(\w+)\s*(.*)$/s.exec(instruction) ?? [];
    const [, url, place] = /^"?([^"\s\\][^"]*?)"?(?:\s+\\l\s+"([^"]*)")?(?:\s+\\.*)?\s*$/s.exec(rest) ?? [];
    if (/^hyperlink$/i.test(name)) this.link(url && (place ? `${url}#${place}` : url), from ?? this.pieces.length);
    if (from !== undefined && from < this.pieces.length) return;
    const [, code, font = ""] = (/^symbol$/i.test(name) && /^(\w+)(?:.*\\f\s*"([^"]+)")?/.exec(rest)) || [];
    if (code) this.add(inFont(String.fromCharCode(Number(code)), font));
    else if (/^macrobutton$/i.test(name)) this.add(rest.replace(/^\S+\s*/, "").trim());
    else if (/^(listnum|autonum\w*|eq)$/i.test(name)) this.reading.unread.push("numberField");
  }

  private visitFieldCharacter(character: XmlElement): void {
    const [type, field] = [character.attributes["w:fldCharType"], this.fields.at(-1)];
    if (type === "begin") {
      this.add(formValue(character.child("w:ffData")));
      this.fields.push({ instruction: "" });
    } else if (type === "separate" && field) field.from = this.pieces.length;
    else if (type === "end" && field) this.endField(this.fields.pop() as OpenField);
  }

  /** Gives whether that was all there is to read in it. */
  private visitGraphic(data: XmlElement): boolean {
    const lines = graphicLines(this.part, data);
    for (const { text, level } of lines ?? []) this.floating.push("  ".repeat(level ?? 0) + text);
    if (!lines && /chart|diagram|ink/i.test(data.attributes.uri ?? "")) this.reading.unread.push("graphic");
    return !!lines;
  }

  private visit(each: XmlElement, format: object): void {
    const { name, attributes } = each;
    const [characters, from] = [charactersOf(each), this.pieces.length];
    const box = name === "w:sdt" ? each.child("w:sdtPr", "w14:checkbox") : undefined;
    if (characters !== undefined) this.add(characters, format);
    else if (name === "w:r") this.visitRun(each);
    else if (name === "w:fldChar") this.visitFieldCharacter(each);
    else if (name === "w:instrText") for (const field of this.fields.slice(-1)) field.instruction += each.text;
    else if (name === "w:txbxContent") this.floating.push(each);
    else if (name === "v:textpath") this.floating.push(attributes.string ?? "");
    else if (name === "m:oMath" || name === "m:oMathPara") this.add(equationText(each));
    else if (box) this.add(tickBox(isOn(box.child("w14:checked"))));
    else if (name === "w:footnoteReference" || name === "w:endnoteReference")
      this.add(`[${this.reading.markOf(each)}]`);
    else if (name === "w:sym") {
      const code = Number.parseInt(attributes["w:char"] ?? "", 16);
      const isLetter = code > 0xff && (code < 0xe000 || code > 0xf8ff);
      this.add(
        isLetter ? String.fromCharCode(code) : (symbolSign(attributes["w:font"] ?? "", code) ?? "\ufffd"),
        format,
      );
    } else if (name === "mc:AlternateContent" && each.child("mc:Choice", "w16se:symEx")) {
      this.add(plainText(each.child("mc:Fallback") ?? each), format);
    } else if (name === "w:object") this.reading.unread.push("object");
    else if (name === "pic:pic" || name === "v:imagedata") this.reading.unread.push("picture");
    else if (name !== "a:graphicData" || !this.visitGraphic(each)) {
      for (const child of shownChildren(each)) this.visit(child, format);
    }
    if (name === "w:fldSimple") this.endField({ instruction: attributes["w:instr"] ?? "", from });
    if (name === "w:hyperlink") {
      const [url, place] = [this.part.relationship(attributes["r:id"])?.target, attributes["w:anchor"]];
      this.link(url && (place ? `${url}#${place}` : url), from);
    }
  }
}
