import { copyPart } from "../../opc/copy-part.js";
import type { Part } from "../../opc/package.js";
import type { XmlElement } from "../../xml/element.js";
import { renewIds } from "../edit/copies.js";
import { Lists } from "../lists.js";
import { signatureOf, valAt } from "../markup.js";
import type { WordFile } from "../word-file.js";
import { addList } from "../write/numbering.js";

const STYLE_REFERENCES = /^w:(?:pStyle|rStyle|tblStyle|basedOn|next|link)$/;

/** Copies content from the old file into the new, with the pictures, notes, styles and lists that it needs. */
export class Importer {
  private readonly old: WordFile;
  private readonly now: WordFile;
  private readonly lists: Map<WordFile, Lists>;
  private readonly listIds = new Map<string, string>();
  private readonly copies = new Map<Part, Part>();

  constructor(old: WordFile, now: WordFile) {
    [this.old, this.now] = [old, now];
    this.lists = new Map([old, now].map((word) => [word, new Lists(word)]));
  }

  /** How a list looks. Word gives lists new ids as it saves, so those say nothing. */
  listKey(word: WordFile, id: string | undefined): string {
    const levels = this.lists.get(word)?.get(id)?.definition.all("w:lvl") ?? [];
    return levels.map((level) => [valAt(level, "w:numFmt"), valAt(level, "w:lvlText")]).join();
  }

  /** Notes that an old list is this new one, so that its deleted items count with the others. */
  pairLists(old: string, now: string): void {
    if (!this.listIds.has(old)) this.listIds.set(old, now);
  }

  bring(source: XmlElement, from: Part, to: Part): XmlElement {
    const copy = renewIds(this.now, source.clone());
    for (const each of [copy, ...copy.descendants()]) {
      for (const [name, id] of Object.entries(each.attributes)) {
        const link = name.startsWith("r:") || name === "o:relid" ? from.relationship(id) : undefined;
        if (link) each.set({ [name]: to.link(link.uri, link.part ? this.copyOf(link.part) : link.target).id });
      }
      if (each.name === "w:numId") each.set({ "w:val": this.listId(valAt(each) ?? "0") });
      else if (STYLE_REFERENCES.test(each.name)) this.bringStyle(valAt(each));
      else if (each.name.endsWith("noteReference")) this.bringNote(each);
    }
    return copy;
  }

  private copyOf(part: Part): Part {
    return this.copies.get(part) ?? copyPart(part, () => undefined, this.now.file, this.copies);
  }

  private bringStyle(id: string | undefined): void {
    const style = this.old.styles.get(id);
    if (!style || this.now.styles.get(id)) return;
    // Added before what it refers to, since styles refer to each other.
    const copy = style.clone({ empty: true }).set({ "w:default": undefined });
    this.now.styles.add(copy);
    copy.setChildren(this.bring(style, this.old.main, this.now.main).children);
  }

  private listId(id: string): string {
    const list = this.lists.get(this.old)?.get(id);
    if (!list) return "0";
    if (!this.listIds.has(id)) {
      const isSame = this.listKey(this.old, id) === this.listKey(this.now, id);
      const levels = list.definition
        .all("w:lvl")
        .map((level) => level.clone().removeAll("w:pStyle", "w:lvlPicBulletId"));
      this.listIds.set(
        id,
        isSame
          ? id
          : `${addList(
              this.now,
              levels,
              list.list.all("w:lvlOverride").map((each) => each.clone()),
            )}`,
      );
    }
    return this.listIds.get(id) as string;
  }

  private bringNote(reference: XmlElement): void {
    const note = this.old.noteOf(reference);
    if (!note) return;
    const type = `${note.name.slice(2)}s`;
    const from = this.old.main.related(type) as Part;
    const isNew = !this.now.main.related(type);
    const root = this.now.ensurePart(type);
    // The rules above the notes are notes too.
    if (isNew)
      root.append(
        ...from.xml.children
          .filter(({ attributes }) => /separator/i.test(attributes["w:type"] ?? ""))
          .map((each) => each.clone()),
      );
    const id = {
      "w:id": Math.max(
        this.now.newId(),
        ...root.children.slice(-3).map(({ attributes }) => Number(attributes["w:id"]) + 1),
      ),
    };
    root.append(this.bring(note, from, this.now.main.related(type) as Part).set(id));
    reference.set(id);
  }
}

/** The styles of both files that are defined differently, by name. */
export function redefinedStyles(old: WordFile, now: WordFile): string[] {
  const look = (style: XmlElement): string =>
    style
      .all("w:pPr", "w:rPr")
      .flatMap(({ children }) => children.filter(({ name }) => name !== "w:numPr" && name !== "w:lang"))
      .map(signatureOf)
      .join("");
  return now.styles.all.flatMap((style) => {
    const before = old.styles.get(style.attributes["w:styleId"]);
    return before && look(before) !== look(style) ? (valAt(style, "w:name") ?? []) : [];
  });
}
