import type { PdfFile, PdfPage } from "./document.js";
import type { Box } from "./geometry.js";
import type { Pdfium } from "./pdfium.js";

/** Something laid on a page after it was made: a comment, a link, a mark or a form's field. */
export interface Annotation {
  kind: "link" | "tick" | "field" | "words" | "strike" | "highlight" | "cover" | "attachment" | "note";
  /** The words that it marks, line by line, or else its own box. */
  boxes: Box[];
  author: string;
  /** A comment's text, or a link's address. */
  text: string;
  ticked: boolean;
}

/** By PDFium's number for the subtype. Any other is a note. */
const KINDS: Readonly<Record<number, Annotation["kind"] | "popup">> = {
  2: "link",
  3: "words",
  4: "cover",
  5: "cover",
  6: "cover",
  7: "cover",
  9: "highlight",
  10: "highlight",
  11: "highlight",
  12: "strike",
  13: "words",
  15: "cover",
  16: "popup",
  17: "attachment",
  20: "field",
  28: "cover",
};
const FLAGS = { hidden: 2, noView: 32 } as const;
/** PDFium's numbers for a check box and a radio button. */
const TICK_FIELDS = [2, 3];

function boxesOf(engine: Pdfium, handle: number): Box[] {
  const { c } = engine;
  const quads = Array.from({ length: c.FPDFAnnot_CountAttachmentPoints(handle) }, (_, at) =>
    engine.read("HEAPF32", 8, (to) => c.FPDFAnnot_GetAttachmentPoints(handle, at, to)),
  );
  const figures = quads.length > 0 ? quads : [engine.read("HEAPF32", 4, (to) => c.FPDFAnnot_GetRect(handle, to))];
  return figures.map((corners) => {
    const [xs, ys] = [corners.filter((_, at) => at % 2 === 0), corners.filter((_, at) => at % 2 === 1)];
    return { left: Math.min(...xs), bottom: Math.min(...ys), right: Math.max(...xs), top: Math.max(...ys) };
  });
}

function addressOf({ engine, handle: file }: PdfFile, annotation: number): string {
  const action = engine.c.FPDFLink_GetAction(engine.c.FPDFAnnot_GetLink(annotation));
  if (!action) return "";
  const bytes = engine.text((buffer, length) => engine.c.FPDFAction_GetURIPath(file, action, buffer, length), "latin1");
  return Buffer.from(bytes, "latin1").toString();
}

function annotationAt(pdf: PdfFile, handle: number, form: number): Annotation | undefined {
  const { engine } = pdf;
  const { c } = engine;
  const value = (key: string): string =>
    engine.text((buffer, length) => c.FPDFAnnot_GetStringValue(handle, key, buffer, length)).trim();
  const [given = "note", flags] = [KINDS[c.FPDFAnnot_GetSubtype(handle)], c.FPDFAnnot_GetFlags(handle)];
  const isShown = given !== "popup" && (flags & (FLAGS.hidden | FLAGS.noView)) === 0;
  const isTick = given === "field" && TICK_FIELDS.includes(c.FPDFAnnot_GetFormFieldType(form, handle));
  // So that flattening the page leaves it out.
  if (!isShown || isTick) c.FPDFAnnot_SetFlags(handle, flags | FLAGS.hidden);
  if (!isShown) return undefined;
  const state = isTick ? value("AS") : "Off";
  return {
    kind: isTick ? "tick" : given,
    boxes: boxesOf(engine, handle),
    author: value("T"),
    text: given === "link" ? addressOf(pdf, handle) : given === "field" ? "" : value("Contents"),
    ticked: state ? state !== "Off" : c.FPDFAnnot_IsChecked(form, handle),
  };
}

/** Those that a viewer shows. A field that was saved without a drawing of its value is given one, in memory. */
export function pageAnnotations(pdf: PdfFile, { engine: { c }, handle: page }: PdfPage): Annotation[] {
  const handles = Array.from({ length: c.FPDFPage_GetAnnotCount(page) }, (_, at) => c.FPDFPage_GetAnnot(page, at));
  const present = handles.filter(Boolean);
  const form = present.some((handle) => KINDS[c.FPDFAnnot_GetSubtype(handle)] === "field") ? pdf.form : 0;
  if (form) c.FORM_OnAfterLoadPage(page, form);
  const annotations = present.flatMap((handle) => annotationAt(pdf, handle, form) ?? []);
  if (form) c.FORM_OnBeforeClosePage(page, form);
  for (const handle of present) c.FPDFPage_CloseAnnot(handle);
  return annotations;
}
