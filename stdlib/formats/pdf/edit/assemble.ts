import {
  PDFArray,
  PDFDict,
  PDFDocument,
  PDFHexString,
  PDFName,
  PDFNull,
  type PDFObject,
  PDFPage,
  PDFPageLeaf,
  PDFRef,
  PDFStream,
  PDFString,
} from "@cantoo/pdf-lib";
import type { OutlineEntry } from "../../../documents/api.js";
import { type Editable, save } from "./editable.js";

/** Some pages of a file, counted from 1. */
export interface Part {
  source: Editable;
  pages: readonly number[];
}

const key = PDFName.of;
const INHERITED = ["Resources", "MediaBox", "CropBox", "Rotate"];

/**
 * Copies objects between files. Unlike pdf-lib's copier it never follows a link or a form field to another page,
 * which would carry that page's content along unseen.
 */
class Copier {
  /** What stands for each object of the source. */
  readonly copies = new Map<PDFRef, PDFObject>();
  private readonly waiting: Array<[from: PDFObject, to: PDFRef]> = [];
  private readonly from: PDFDocument;
  private readonly to: PDFDocument;
  private readonly isKept: (annotation: PDFRef) => boolean;

  constructor(from: PDFDocument, to: PDFDocument, isKept: (annotation: PDFRef) => boolean) {
    this.from = from;
    this.to = to;
    this.isKept = isKept;
  }

  /** Whether a field has a widget on a page that is kept. */
  private isShown(field: PDFObject, depth = 0): boolean {
    const dict = this.from.context.lookup(field);
    const kids = dict instanceof PDFDict && dict.lookupMaybe(key("Kids"), PDFArray);
    if (kids && depth < 32) return kids.asArray().some((kid) => this.isShown(kid, depth + 1));
    return field instanceof PDFRef && this.isKept(field);
  }

  fields(list: PDFArray | undefined): PDFObject[] {
    return (list?.asArray() ?? []).filter((field) => this.isShown(field)).map((field) => this.copy(field));
  }

  private fill(from: PDFDict, to: PDFDict): PDFDict {
    for (const [name, value] of from.entries()) {
      const isField = name === key("Kids") && (from.has(key("T")) || from.has(key("FT")));
      to.set(name, isField ? this.to.context.obj(this.fields(from.lookupMaybe(name, PDFArray))) : this.copy(value));
    }
    return to;
  }

  copy(object: PDFObject): PDFObject {
    const { context } = this.to;
    if (object instanceof PDFArray) return context.obj(object.asArray().map((each) => this.copy(each)));
    if (object instanceof PDFDict) return this.fill(object, context.obj({}));
    if (object instanceof PDFStream) {
      const stream = object.clone(context);
      this.fill(object.dict, stream.dict);
      return stream;
    }
    if (!(object instanceof PDFRef)) return object;
    const known = this.copies.get(object);
    const target = this.from.context.lookup(object);
    if (known || !target || target instanceof PDFPageLeaf) return known ?? PDFNull;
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

/** Keeps the fields on the copied pages fillable. A name that is taken would share its value, so it gets a suffix. */
function copyForm(source: Editable, doc: PDFDocument, copier: Copier, warnings: string[]): void {
  const form = source.doc.catalog.AcroForm();
  const fields = copier.fields(form?.lookupMaybe(key("Fields"), PDFArray));
  if (!form || fields.length === 0) return;
  const target = doc.catalog.getOrCreateAcroForm();
  for (const name of ["DA", "DR", "NeedAppearances"].map(key)) {
    const value = form.get(name);
    if (value && !target.dict.has(name)) target.dict.set(name, copier.copy(value));
  }
  copier.finish();
  const taken = new Set(target.getFields().map(([field]) => field.getPartialName()));
  for (const ref of fields) {
    const field = doc.context.lookup(ref, PDFDict);
    const name = field.lookupMaybe(key("T"), PDFString, PDFHexString)?.decodeText();
    if (name !== undefined && taken.has(name)) {
      let suffix = 2;
      while (taken.has(`${name}_${suffix}`)) suffix++;
      field.set(key("T"), PDFHexString.fromText(`${name}_${suffix}`));
      warnings.push(`form fields of ${source.path} whose names were taken now end in _${suffix}.`);
    }
    target.addField(ref as PDFRef);
  }
}

function copyPages({ source, pages }: Part, doc: PDFDocument, warnings: string[]): void {
  const originals = pages.map((page) => source.doc.getPage(page - 1));
  const annotations = new Set(originals.flatMap(({ node }) => node.Annots()?.asArray() ?? []));
  const copier = new Copier(source.doc, doc, (ref) => annotations.has(ref));
  const copies = originals.map((original) => {
    const leaf = PDFPageLeaf.withContextAndParent(doc.context, doc.catalog.get(key("Pages")) as PDFRef);
    const ref = doc.context.register(leaf);
    copier.copies.set(original.ref, ref);
    return { original: original.node, leaf, ref };
  });
  for (const { original, leaf, ref } of copies) {
    for (const name of [...original.keys(), ...INHERITED.map(key)]) {
      const value = original.get(name) ?? original.getInheritableAttribute(name);
      if (value && name !== key("Parent") && name !== key("B")) leaf.set(name, copier.copy(value));
    }
    doc.addPage(PDFPage.of(leaf, ref, doc));
  }
  const layers = source.doc.catalog.get(key("OCProperties"));
  if (layers && !doc.catalog.has(key("OCProperties"))) doc.catalog.set(key("OCProperties"), copier.copy(layers));
  copier.finish();
  copyForm(source, doc, copier, warnings);
}

function writeBookmarks(doc: PDFDocument, entries: readonly OutlineEntry[]): void {
  if (entries.length === 0) return;
  const { context } = doc;
  const root = context.obj({ Type: "Outlines" });
  const open = [{ level: 0, dict: root, ref: context.register(root) }];
  doc.catalog.set(key("Outlines"), open[0]?.ref as PDFRef);
  for (const { level, text, page } of entries) {
    while ((open.at(-1)?.level ?? 0) >= level) open.pop();
    const parent = open.at(-1) as (typeof open)[number];
    const Prev = parent.dict.get(key("Last"));
    const Dest = [doc.getPage(page - 1).ref, "Fit"];
    const dict = context.obj({ Title: PDFHexString.fromText(text), Parent: parent.ref, Dest, ...(Prev && { Prev }) });
    const ref = context.register(dict);
    if (Prev) context.lookup(Prev, PDFDict).set(key("Next"), ref);
    else parent.dict.set(key("First"), ref);
    parent.dict.set(key("Last"), ref);
    open.push({ level, dict, ref });
  }
}

/** A new PDF of these pages, with their links, form fields and bookmarks, and the first file's title and author. */
export async function assemble(parts: readonly Part[]): Promise<{ bytes: Uint8Array; warnings: Set<string> }> {
  const doc = await PDFDocument.create({ updateMetadata: false });
  const warnings = parts.flatMap(({ source }) => source.warnings);
  const bookmarks = parts.flatMap((part) => {
    const places = new Map(part.pages.map((page, index) => [page, doc.getPageCount() + index + 1]));
    copyPages(part, doc, warnings);
    return part.source.bookmarks.flatMap((entry) => {
      const page = places.get(entry.page);
      return page ? [{ ...entry, page }] : [];
    });
  });
  writeBookmarks(
    doc,
    bookmarks.sort((one, other) => one.page - other.page),
  );
  const first = parts[0]?.source.doc;
  const [title, author] = [first?.getTitle(), first?.getAuthor()];
  if (title) doc.setTitle(title);
  if (author) doc.setAuthor(author);
  return { bytes: await save(doc), warnings: new Set(warnings) };
}
