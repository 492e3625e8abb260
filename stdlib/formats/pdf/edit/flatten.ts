import { PDFDict, type PDFDocument, type PDFObject, PDFRef } from "@cantoo/pdf-lib";
import {
  annotationsOf,
  appearanceOf,
  dictAt,
  dictOf,
  dropAnnotations,
  enclosed,
  isUnseen,
  key,
  listAt,
  pageResources,
  pageStream,
  repacked,
  textAt,
  unpacked,
} from "../syntax/objects.js";
import { decimals, operationsIn } from "../syntax/operations.js";

const isWidget = (annotation: PDFDict): boolean => textAt(annotation, "Subtype") === "Widget";

/** Whether a widget's drawing has any text. Some programs save an empty one, and leave the drawing to the viewer. */
export function drawsText(widget: PDFDict): boolean {
  const stream = appearanceOf(widget)?.stream;
  for (const { operator, operands } of stream ? operationsIn(unpacked(stream)) : []) {
    if (
      operator === "Do" ||
      (/^(?:Tj|TJ|'|")$/.test(operator) && operands.some(({ kind, text }) => kind === "string" && text))
    )
      return true;
  }
  return false;
}

/** Lists the fields that are on a page but missing from the form, as some tools that merge files leave them. */
export function adoptFields(doc: PDFDocument): void {
  const form = doc.catalog.getOrCreateAcroForm();
  const listed = new Set<PDFObject>(listAt(form.dict, "Fields"));
  for (const widget of doc.getPages().flatMap(({ node }) => listAt(node, "Annots"))) {
    const chain = new Set([widget]);
    for (const each of chain) {
      const parent = dictOf(doc.context.lookup(each))?.get(key("Parent"));
      if (parent && doc.context.lookup(parent) instanceof PDFDict) chain.add(parent);
    }
    const [dict, root] = [dictOf(doc.context.lookup(widget)), [...chain].at(-1)];
    if (!dict || !isWidget(dict) || !(root instanceof PDFRef) || [...chain].some((each) => listed.has(each))) continue;
    listed.add(root);
    form.addField(root);
  }
}

/** Draws each widget on its page, where and as a viewer shows it, and removes the form. */
export function flattenWidgets(doc: PDFDocument): void {
  const { context } = doc;
  const fonts = dictAt(doc.catalog, "AcroForm")?.get(key("DR"));
  for (const { node } of doc.getPages()) {
    const shown = annotationsOf(node).filter((each) => isWidget(each) && !isUnseen(each));
    const resources = pageResources(node)?.clone() ?? context.obj({});
    const forms = dictAt(resources, "XObject")?.clone() ?? context.obj({});
    const drawn = shown.flatMap((widget) => {
      const { stream, matrix } = appearanceOf(widget) ?? {};
      if (!stream || !matrix) return [];
      stream.dict.set(key("Subtype"), key("Form"));
      if (fonts && !stream.dict.has(key("Resources"))) stream.dict.set(key("Resources"), fonts);
      const name = forms.uniqueKey("Field");
      forms.set(name, context.register(stream));
      return `q ${decimals(matrix)} cm ${name} Do Q\n`;
    });
    dropAnnotations(node, isWidget);
    if (drawn.length === 0) continue;
    resources.set(key("XObject"), forms);
    node.set(key("Contents"), context.register(repacked(context, enclosed(pageStream(node)) + drawn.join(""))));
    node.set(key("Resources"), resources);
  }
  doc.catalog.delete(key("AcroForm"));
  // What a signature permits goes with its field.
  doc.catalog.delete(key("Perms"));
}
