import {
  type PDFDict,
  PDFDocument,
  PDFHexString,
  type PDFObject,
  PDFPage,
  PDFPageLeaf,
  type PDFRef,
} from "@cantoo/pdf-lib";
import { annotationsOf, dictAt, dictOf, key, listAt, textAt } from "../syntax/objects.js";
import { type CopiedBookmark, copiedBookmarks, writeBookmarks } from "./bookmarks.js";
import { Copier } from "./copier.js";
import {
  Destinations,
  destinationArray,
  destinationName,
  destinationSlot,
  type PageDestination,
  writeNamed,
} from "./destinations.js";
import { type Editable, savePdf } from "./editable.js";

/** Some pages of a file, counted from 1. */
export interface PdfSelection {
  source: Editable;
  pages: readonly number[];
}

const INHERITED = ["MediaBox", "CropBox", "Rotate"];

/** Splitting a file takes each of its pages in turn. */
const destinations = new WeakMap<PDFDocument, Destinations>();

function unused(name: string, taken: { has(name: string): boolean }): string {
  let free = name;
  for (let suffix = 2; taken.has(free); suffix++) free = `${name}_${suffix}`;
  return free;
}

class Assembly {
  readonly warnings = new Set<string>();
  private readonly doc: PDFDocument;
  private readonly named = new Map<string, PageDestination>();
  private readonly bookmarks: CopiedBookmark[] = [];
  private readonly layers = { OCGs: [] as PDFObject[], OFF: [] as PDFObject[], AS: [] as PDFObject[] };

  constructor(doc: PDFDocument) {
    this.doc = doc;
  }

  /** Keeps the fields on the copied pages fillable. A name that is taken would share its value, so it gets a suffix. */
  private addForm(source: Editable, copier: Copier): void {
    const form = dictAt(source.doc.catalog, "AcroForm");
    const fields = copier.fields(listAt(form, "Fields"));
    if (!form || fields.length === 0) return;
    const { context, catalog } = this.doc;
    const target = catalog.getOrCreateAcroForm();
    for (const name of ["DA", "Q", "NeedAppearances"].map(key)) {
      const value = form.get(name);
      if (value && !target.dict.has(name)) target.dict.set(name, copier.copy(value));
    }
    // Of the form's resources only its fonts are taken, since some programs list every page's pictures there.
    const fonts = dictAt(dictAt(target.dict, "DR"), "Font") ?? context.obj({});
    for (const [name, font] of dictAt(dictAt(form, "DR"), "Font")?.entries() ?? []) {
      if (!fonts.has(name)) fonts.set(name, copier.copy(font));
    }
    target.dict.set(key("DR"), context.obj({ Font: fonts }));
    const calculated = copier.fields(listAt(form, "CO"));
    if (calculated.length > 0) target.dict.set(key("CO"), context.obj([...listAt(target.dict, "CO"), ...calculated]));
    copier.finish();
    const taken = new Set(target.getFields().map(([field]) => field.getPartialName()));
    for (const ref of fields) {
      const field = dictOf(context.lookup(ref));
      const name = textAt(field, "T");
      if (name !== undefined && taken.has(name)) {
        const free = unused(name, taken);
        field?.set(key("T"), PDFHexString.fromText(free));
        this.warnings.add(
          `form fields of ${source.path} whose names were taken now end in ${free.slice(name.length)}.`,
        );
      }
      target.addField(ref as PDFRef);
    }
  }

  /** A layer that is not listed would be shown, so each that the pages use is, switched as it was. */
  private addLayers(source: Editable, copier: Copier): void {
    const properties = dictAt(source.doc.catalog, "OCProperties");
    const settings = dictAt(properties, "D");
    const copied = (layers: PDFObject[]): PDFObject[] =>
      layers.flatMap((ref) => copier.copies.get(ref as PDFRef) ?? []);
    const [all, on] = [listAt(properties, "OCGs"), listAt(settings, "ON")];
    const off =
      textAt(settings, "BaseState") === "OFF" ? all.filter((ref) => !on.includes(ref)) : listAt(settings, "OFF");
    this.layers.OCGs.push(...copied(all));
    this.layers.OFF.push(...copied(off));
    for (const usage of listAt(settings, "AS").flatMap((each) => dictOf(source.doc.context.lookup(each)) ?? [])) {
      const copy = copier.fill(usage, this.doc.context.obj({}), ["OCGs"]);
      copy.set(key("OCGs"), this.doc.context.obj(copied(listAt(usage, "OCGs"))));
      this.layers.AS.push(copy);
    }
  }

  add({ source, pages }: PdfSelection): void {
    const { doc } = this;
    const known = destinations.get(source.doc) ?? new Destinations(source.doc);
    destinations.set(source.doc, known);
    const places = new Map(pages.map((page, at) => [page, doc.getPageCount() + at + 1] as const).reverse());
    const moved = (destination: PageDestination | undefined): PageDestination | undefined =>
      destination && places.has(destination.page)
        ? { ...destination, page: places.get(destination.page) as number }
        : undefined;
    const originals = pages.map((page) => source.doc.getPage(page - 1));
    const isDead = (annotation: PDFDict): boolean =>
      textAt(annotation, "Subtype") === "Link" && !!destinationSlot(annotation) && !moved(known.of(annotation));
    const annotations = originals.flatMap(({ node }) => annotationsOf(node)).filter((each) => !isDead(each));
    const copier = new Copier(source.doc, doc, new Set(annotations));
    const leaves = originals.map(({ ref: original }) => {
      const leaf = PDFPageLeaf.withContextAndParent(doc.context, doc.catalog.get(key("Pages")) as PDFRef);
      const ref = doc.context.register(leaf);
      if (!copier.copies.has(original)) copier.copies.set(original, ref);
      doc.addPage(PDFPage.of(leaf, ref, doc));
      return leaf;
    });
    const names = new Map<string, string>();
    for (const [name, destination] of known.named) {
      const target = moved(destination);
      if (target) this.named.set(names.set(name, unused(name, this.named)).get(name) as string, target);
    }
    for (const [at, { node }] of originals.entries()) {
      const leaf = leaves[at] as PDFPageLeaf;
      const parent = leaf.get(key("Parent")) as PDFObject;
      copier.fill(node, leaf, ["Parent", "B", "Annots"]).set(key("Parent"), parent);
      for (const name of INHERITED.map(key)) {
        const value = node.getInheritableAttribute(name);
        if (value) leaf.set(name, copier.copy(value));
      }
      const own = listAt(node, "Annots").flatMap((item) => {
        const original = dictOf(source.doc.context.lookup(item));
        return original && !isDead(original) ? [{ original, copy: copier.copy(item) }] : [];
      });
      if (own.length > 0) leaf.set(key("Annots"), doc.context.obj(own.map(({ copy }) => copy)));
      copier.finish();
      for (const { original, copy } of own) {
        const [link, target] = [dictOf(doc.context.lookup(copy)), moved(known.of(original))];
        const [holder, slot] = (link && destinationSlot(link)) ?? [];
        const name = names.get(known.nameIn(original) ?? "");
        if (slot && target) holder?.set(slot, name ? destinationName(name) : destinationArray(doc, target));
      }
    }
    const bookmarks = copiedBookmarks(known.bookmarks, moved, {
      doc,
      copier,
      isWhole: places.size === source.doc.getPageCount(),
    });
    const isReordered = pages.some((page, at) => page < (pages[at - 1] ?? 0));
    this.bookmarks.push(...(isReordered ? bookmarks.sort((one, other) => one.page - other.page) : bookmarks));
    this.addForm(source, copier);
    copier.finish();
    this.addLayers(source, copier);
    copier.finish();
    for (const warning of source.warnings) this.warnings.add(warning);
    if (dictAt(source.doc.catalog, "Names")?.has(key("EmbeddedFiles"))) {
      this.warnings.add(`the files attached to ${source.path} are not in a file made from its pages.`);
    }
  }

  finish(): void {
    const { doc } = this;
    const { OCGs, OFF, AS } = this.layers;
    if (OCGs.length > 0) doc.catalog.set(key("OCProperties"), doc.context.obj({ OCGs, D: { Order: OCGs, OFF, AS } }));
    writeNamed(doc, this.named);
    writeBookmarks(doc, this.bookmarks);
  }
}

/**
 * A new PDF of these pages, with only what they use, and with their links, named destinations, bookmarks, form fields
 * and layers. It has the first file's title, author and language.
 */
export async function assemblePdf(
  parts: readonly PdfSelection[],
): Promise<{ bytes: Uint8Array; warnings: Set<string> }> {
  const doc = await PDFDocument.create({ updateMetadata: false });
  const assembly = new Assembly(doc);
  for (const part of parts) assembly.add(part);
  assembly.finish();
  const first = parts[0]?.source.doc;
  const [title, author, language] = [first?.getTitle(), first?.getAuthor(), textAt(first?.catalog, "Lang")];
  if (title) doc.setTitle(title);
  if (author) doc.setAuthor(author);
  if (language) doc.setLanguage(language);
  return { bytes: await savePdf(doc), warnings: assembly.warnings };
}
