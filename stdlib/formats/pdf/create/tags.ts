import type { StructureTag } from "../../report/layout/sheet.js";

/** A PDF's tree of tags. A tag enters it when something of it is first drawn. */
export class TagTree {
  private readonly doc: PDFKit.PDFDocument;
  private readonly root: PDFKit.PDFStructureElement;
  private readonly elements = new WeakMap<StructureTag, PDFKit.PDFStructureElement>();

  constructor(doc: PDFKit.PDFDocument) {
    this.doc = doc;
    this.root = doc.struct("Document");
    doc.addStructure(this.root);
  }

  elementOf(tag: StructureTag | undefined): PDFKit.PDFStructureElement {
    if (!tag) return this.root;
    let element = this.elements.get(tag);
    if (!element) {
      element = this.doc.struct(tag.type, {
        ...(tag.alt && { alt: tag.alt }),
        ...(tag.type === "TH" && { scope: "Column" }),
      });
      this.elementOf(tag.parent).add(element);
      this.elements.set(tag, element);
    }
    return element;
  }

  /** Marks what `draw` draws as the tag's content or, with none, as decoration. */
  mark(tag: StructureTag | undefined, draw: () => void): void {
    if (tag) this.elementOf(tag).add(this.doc.markStructureContent(tag.type));
    else this.doc.markContent("Artifact");
    draw();
    this.doc.endMarkedContent();
  }
}
