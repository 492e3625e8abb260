import { PDFArray, PDFDict, type PDFDocument, PDFNull, type PDFObject, PDFRef, PDFStream } from "@cantoo/pdf-lib";
import { dictOf, key, listAt, textAt } from "../syntax/objects.js";
import { usedResources } from "../syntax/resources.js";

/** What leads to the whole file. */
const NEVER_COPIED = [
  "Catalog",
  "Pages",
  "Page",
  "StructTreeRoot",
  "StructElem",
  "Outlines",
  "Thread",
  "Bead",
  "DPart",
];
/** Private data of the program that made a page, which may hold the whole document, and links to the source's tags. */
const LEFT_BEHIND = new Set(["PieceInfo", "StructParent", "StructParents", "SD"].map(key));
/** Deeper fields than this are a loop. */
const MAX_DEPTH = 32;

/**
 * Copies objects between files, with only the resources that they draw with. Unlike pdf-lib's copier it never follows
 * a link, a reply or a form field to another page, which would carry that page's content along unseen.
 */
export class Copier {
  /** What stands for each object of the source. */
  readonly copies = new Map<PDFRef, PDFObject>();
  private readonly waiting: Array<[from: PDFObject, to: PDFRef]> = [];
  private readonly from: PDFDocument;
  private readonly to: PDFDocument;
  private readonly annotations: ReadonlySet<PDFDict>;

  /** `annotations` are those on the pages that are kept. */
  constructor(from: PDFDocument, to: PDFDocument, annotations: ReadonlySet<PDFDict> = new Set()) {
    this.from = from;
    this.to = to;
    this.annotations = annotations;
  }

  /** Whether an annotation, or one of a field's widgets, is on a page that is kept. */
  private isShown(field: PDFObject, depth = 0): boolean {
    const dict = dictOf(this.from.context.lookup(field));
    const kids = depth < MAX_DEPTH ? listAt(dict, "Kids") : [];
    return (!!dict && this.annotations.has(dict)) || kids.some((kid) => this.isShown(kid, depth + 1));
  }

  private isElsewhere(object: PDFObject): boolean {
    if (!(object instanceof PDFDict)) return false;
    const has = (name: string): boolean => object.has(key(name));
    const isPlaced = (has("Rect") && has("Subtype")) || has("FT") || (has("T") && has("Kids"));
    return NEVER_COPIED.includes(textAt(object, "Type") ?? "") || (isPlaced && !this.isShown(object));
  }

  fields(list: readonly PDFObject[]): PDFObject[] {
    return list.filter((field) => this.isShown(field)).map((field) => this.copy(field));
  }

  /** Copies the entries of a page, a stream or a dictionary. */
  fill(owner: PDFDict | PDFStream, to: PDFDict, skipped: readonly string[] = []): PDFDict {
    const from = dictOf(owner) as PDFDict;
    const resources = usedResources(owner);
    for (const [name, value] of from.entries()) {
      const isField = name === key("Kids") && (from.has(key("T")) || from.has(key("FT")));
      if (LEFT_BEHIND.has(name) || name === key("Resources") || skipped.includes(name.decodeText())) to.delete(name);
      else to.set(name, isField ? this.to.context.obj(this.fields(listAt(from, "Kids"))) : this.copy(value));
    }
    if (resources) to.set(key("Resources"), this.copy(resources));
    return to;
  }

  copy(object: PDFObject): PDFObject {
    const { context } = this.to;
    if (object instanceof PDFArray) return context.obj(object.asArray().map((each) => this.copy(each)));
    if (object instanceof PDFDict) return this.fill(object, context.obj({}));
    if (object instanceof PDFStream) {
      const stream = object.clone(context);
      this.fill(object, stream.dict);
      return stream;
    }
    if (!(object instanceof PDFRef)) return object;
    const known = this.copies.get(object);
    const target = this.from.context.lookup(object);
    if (known || !target || this.isElsewhere(target)) return known ?? PDFNull;
    const ref = context.nextRef();
    this.copies.set(object, ref);
    this.waiting.push([target, ref]);
    return ref;
  }

  /** Copies what has been referred to. A queue, because chains of references can be longer than the stack. */
  finish(): void {
    for (const [object, ref] of this.waiting) this.to.context.assign(ref, this.copy(object));
    this.waiting.length = 0;
  }
}
