import { Replacer, type Rule } from "../../text/replace-text.js";
import { escapeXml, xmlSafe } from "../../xml/escape.js";
import { applyEdits, child, type XmlEdit, type XmlElement } from "../../xml/tree.js";
import { notesShapes } from "../read/content.js";
import type { Deck } from "../read/deck.js";
import { charactersOf } from "../read/text.js";

/** Stands for a break, a field or an equation, so that nothing matches across it. */
const BARRIER = "\0";

/** A run with other text. It becomes several, in the same style, if that has line breaks. */
function rewritten(run: XmlElement, text: string, source: string): string {
  const { prefix } = run;
  const style = child(run, "rPr");
  const kept = style ? source.slice(style.start, style.end) : "";
  return xmlSafe(text)
    .split(/\r\n?|\n/)
    .map(
      (line) =>
        `${source.slice(run.start, run.innerStart)}${kept}<${prefix}t>${escapeXml(line)}</${prefix}t></${prefix}r>`,
    )
    .join(`<${prefix}br>${kept}</${prefix}br>`);
}

/** Replaces text in a deck's parts, and keeps every other byte of them. */
export class DeckEditor {
  readonly replacer: Replacer;
  readonly changes: Record<string, string> = {};
  /** For text that is saved twice, for new readers and old. Both copies change, and only one is counted. */
  private readonly uncounted: Replacer;
  private readonly deck: Deck;

  constructor(deck: Deck, rules: readonly Rule[]) {
    this.deck = deck;
    this.replacer = new Replacer(rules);
    this.uncounted = new Replacer(rules);
  }

  /** Edits a slide, its diagrams and its charts' titles, and gives the number of replacements. */
  editSlide(part: string, withNotes: boolean): number {
    const before = this.replacer.count;
    this.edit(part, this.replacer);
    for (const { type, target, external } of this.deck.file.relationships(part)) {
      if (external || !this.deck.file.has(target)) continue;
      if (type === "chart" || type === "diagramData") this.edit(target, this.replacer);
      if (type === "diagramDrawing") this.edit(target, this.uncounted);
      if (type === "notesSlide" && withNotes) this.edit(target, this.replacer, notesShapes);
    }
    return this.replacer.count - before;
  }

  private edit(part: string, replacer: Replacer, within = (root: XmlElement): XmlElement[] => [root]): void {
    const source = this.deck.file.text(part);
    const edits = within(this.deck.file.xml(part)).flatMap((element) => this.editsIn(element, replacer, source));
    if (edits.length > 0) this.changes[part] = applyEdits(source, edits);
  }

  private editsIn(element: XmlElement, replacer: Replacer, source: string): XmlEdit[] {
    if (element.name !== "p") {
      const inner = element.name === "Fallback" ? this.uncounted : replacer;
      return element.children.flatMap((each) => this.editsIn(each, inner, source));
    }
    const pieces = element.children.filter((piece) => charactersOf(piece) !== "");
    const before = pieces.map((piece) => (piece.name === "r" ? charactersOf(piece) : BARRIER));
    return replacer.replace(before).flatMap((text, index) => {
      const run = pieces[index] as XmlElement;
      if (text === before[index] || run.name !== "r") return [];
      return { start: run.start, end: run.end, text: rewritten(run, text, source) };
    });
  }
}
