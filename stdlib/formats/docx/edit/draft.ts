import type { Part } from "../../opc/package.js";
import { savePackage } from "../../opc/save.js";
import type { XmlElement } from "../../xml/element.js";
import { contentIn, textBoxesIn } from "../markup.js";
import { removeWithHolders } from "../revisions/removal.js";
import { NOTE_KINDS, type WordFile } from "../word-file.js";
import { removeComments } from "./comments.js";
import { Controls } from "./controls.js";
import { renewIds } from "./copies.js";

const RANGE = /^(w:(?:bookmark|perm|\w+Range))(Start|End)$/;
const REFERENCE = /^w:(footnote|endnote|comment)Reference$/;

/** What a part's content leads to, and the ends of its ranges: such keys as "footnote 2" and "w:bookmarkEnd 7". */
function keysIn(part: Part): Set<string> {
  const keys = new Set<string>();
  for (const { name, attributes } of part.xml.descendants()) {
    if (RANGE.test(name) || REFERENCE.test(name))
      keys.add(`${REFERENCE.exec(name)?.[1] ?? name} ${attributes["w:id"]}`);
    for (const key in attributes)
      if (key.startsWith("r:") || key === "o:relid") keys.add(`${part.name} ${attributes[key]}`);
  }
  return keys;
}

/** A text box is saved twice, for new readers and old. Edits change the first, and this copies them to the second. */
function mirrorTextBoxes(word: WordFile, root: XmlElement): void {
  for (const alternatives of root.descendants("mc:AlternateContent").reverse()) {
    const [boxes, fallback] = [textBoxesIn(alternatives), alternatives.child("mc:Fallback")];
    if (!fallback || !boxes.some(({ changed }) => changed)) continue;
    const twins = textBoxesIn(fallback);
    if (twins.length !== boxes.length) fallback.remove();
    else for (const [at, box] of boxes.entries()) twins[at]?.setChildren(renewIds(word, box.clone()).children);
  }
}

/** The pieces of fields that have no start or no end. */
function strayFieldPieces(root: XmlElement): XmlElement[] {
  const [open, strays]: [XmlElement[][], XmlElement[]] = [[], []];
  for (const piece of root.descendants("w:fldChar", "w:instrText", "w:delInstrText")) {
    const type = piece.attributes["w:fldCharType"];
    if (type === "begin") open.push([]);
    (open.at(-1) ?? strays).push(piece);
    if (type === "end") open.pop();
  }
  return [...strays, ...open.flat()];
}

/** A Word file that is being changed. Saving it clears away what the changes have left with no purpose. */
export class DocxDraft {
  private readonly word: WordFile;
  private readonly controls: Controls;
  private readonly keys: Set<string>;
  private readonly oldStrays: Set<XmlElement>;

  constructor(word: WordFile) {
    this.word = word;
    this.controls = new Controls(word);
    this.keys = this.currentKeys();
    this.oldStrays = new Set(word.stories.flatMap(({ part }) => strayFieldPieces(part.xml)));
  }

  save(path: string): Uint8Array {
    const { word } = this;
    for (const { part } of word.stories.filter((story) => story.part.changed)) {
      mirrorTextBoxes(word, part.xml);
      for (const piece of strayFieldPieces(part.xml).filter((each) => !this.oldStrays.has(each))) {
        const run = piece.parent as XmlElement;
        removeWithHolders(contentIn(run).length === 1 ? run : piece);
      }
    }
    // What a removed note or comment led to goes in the next round.
    while (this.removeUnreferenced());
    this.controls.update();
    return savePackage(word.file, path);
  }

  private get parts(): Part[] {
    return [...this.word.stories.map(({ part }) => part), ...this.word.main.allRelated("comments")];
  }

  private currentKeys(): Set<string> {
    return new Set(this.parts.flatMap((part) => [...keysIn(part)]));
  }

  /** Gives whether anything was found to have gone. */
  private removeUnreferenced(): boolean {
    const [{ word }, now] = [this, this.currentKeys()];
    const lost = new Set([...this.keys].filter((key) => !now.has(key)));
    if (lost.size === 0) return false;
    const isLost = (kind: string, { attributes }: XmlElement): boolean => lost.has(`${kind} ${attributes["w:id"]}`);
    for (const part of this.parts) {
      for (const each of part.xml.descendants()) {
        const [, range, end] = RANGE.exec(each.name) ?? [];
        const isOrphan = range && isLost(range + (end === "End" ? "Start" : "End"), each);
        if (isOrphan || (range === "w:commentRange" && isLost("comment", each))) each.remove();
      }
      for (const { id } of part.relationships) if (lost.has(`${part.name} ${id}`)) part.unlink(id);
    }
    for (const kind of NOTE_KINDS) {
      for (const note of word.main.related(`${kind}s`)?.xml.all(`w:${kind}`) ?? [])
        if (isLost(kind, note)) note.remove();
    }
    removeComments(word, word.main.related("comments")?.xml.children.filter((each) => isLost("comment", each)) ?? []);
    for (const key of lost) this.keys.delete(key);
    return true;
  }
}
