import { hasOleStream, ooxmlKind } from "../opc/kind.js";
import { Package, type Part } from "../opc/package.js";
import { isPdf } from "../pdf/read/kind.js";
import { element } from "../xml/build.js";
import type { XmlElement } from "../xml/element.js";
import { Styles } from "./styles.js";

/** The kinds of part that hold a document's text, in the order in which they are read. */
const STORY_KINDS = ["header", "body", "footnotes", "endnotes", "footer"] as const;
export const NOTE_KINDS = ["footnote", "endnote"] as const;
/** Ids are 32-bit, and some programs pick theirs at random. Counting on from those could overflow. */
const MAX_COUNTED_ID = 2 ** 30;

/** A part that holds text: the body, one header or footer, or all the notes of a kind. */
export interface Story {
  kind: (typeof STORY_KINDS)[number];
  part: Part;
}

function otherFormat(bytes: Uint8Array): string | undefined {
  const kind = ooxmlKind(bytes);
  if (isPdf(bytes)) return "a PDF. Use the pdf functions of env:documents";
  if (hasOleStream(bytes, "WordDocument")) return "in Word's old .doc format. Ask for it saved as .docx or PDF";
  if (Buffer.from(bytes.subarray(0, 5)).toString() === "{\\rtf") return "RTF. Ask for it saved as .docx or PDF";
  return kind && kind !== "docx" && kind !== "encrypted" ? `a .${kind} file. Use the describe tool on it` : undefined;
}

/** The parts of one type that a part refers to, once each and in order of name. */
export function relatedParts(from: Part, type: string): Part[] {
  return [...new Set(from.allRelated(type))].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

/** An open Word file. */
export class WordFile {
  readonly file: Package;
  readonly main: Part;
  readonly styles: Styles;
  private lastId: number | undefined;

  constructor(file: Package) {
    this.file = file;
    this.main = file.main;
    this.styles = new Styles(this.main);
  }

  static open(bytes: Uint8Array, path: string): WordFile {
    const other = otherFormat(bytes);
    if (other) throw new Error(`${path} is not a .docx: it is ${other}.`);
    return new WordFile(Package.open(bytes, path));
  }

  get body(): XmlElement {
    return this.main.xml.ensure("w:body");
  }

  get stories(): Story[] {
    return STORY_KINDS.flatMap((kind) =>
      (kind === "body" ? [this.main] : relatedParts(this.main, kind)).map((part) => ({ kind, part })),
    );
  }

  /** The root of the comments, numbering or another part that a file has one of. It is added if need be. */
  ensurePart(type: string, root = `w:${type}`): XmlElement {
    return (this.main.related(type) ?? this.main.add(type, element(root)).part).xml;
  }

  /** The footnote or endnote that a reference leads to. */
  noteOf(reference: XmlElement): XmlElement | undefined {
    const kind = NOTE_KINDS.find((each) => reference.name === `w:${each}Reference`);
    const notes = kind && this.main.related(`${kind}s`)?.xml.children;
    return notes?.find(({ attributes }) => attributes["w:id"] === reference.attributes["w:id"]);
  }

  /** A number that no change, comment, bookmark, note, control or picture has. */
  newId(): number {
    if (this.lastId === undefined) {
      this.lastId = 0;
      const parts = [...this.stories.map(({ part }) => part), ...this.main.allRelated("comments")];
      for (const { name, attributes } of parts.flatMap((part) => part.xml.descendants())) {
        const id = Number(name === "w:id" ? attributes["w:val"] : (attributes["w:id"] ?? attributes.id));
        if (Number.isInteger(id) && id > this.lastId && id < MAX_COUNTED_ID) this.lastId = id;
      }
    }
    return ++this.lastId;
  }
}
