import { ParseSpeeds, PDFDocument } from "@cantoo/pdf-lib";
import { damaged } from "../../damage.js";
import { decryptPdf } from "../../encryption/pdf.js";
import { type Inputs, input } from "../../inputs.js";
import { withPdf } from "../read/document.js";
import { walkObjects } from "../syntax/objects.js";

/** A PDF opened for changing. */
export interface Editable {
  path: string;
  doc: PDFDocument;
  /** What any changed copy loses. */
  warnings: string[];
}

export function loadForEditing(bytes: Uint8Array): Promise<PDFDocument> {
  return PDFDocument.load(bytes, { updateMetadata: false, preserveXFA: true, parseSpeed: ParseSpeeds.Fastest });
}

/** PDFium reads it first, because pdf-lib opens a file that is cut short as if the missing pages had never been. */
export async function openEditable(path: string, inputs: Inputs): Promise<Editable> {
  const given = input(inputs, path);
  const { pages, restricted, signed } = await withPdf(given, path, (pdf) => ({
    pages: pdf.pageCount,
    restricted: pdf.engine.c.FPDF_GetSecurityHandlerRevision(pdf.handle) >= 0,
    signed: pdf.engine.c.FPDF_GetSignatureCount(pdf.handle) > 0,
  }));
  const warnings = [
    ...(restricted ? [`${path} limits printing or editing, and the file written from it does not.`] : []),
    ...(signed ? [`${path} has a signature field. A digital signature is not valid in a changed copy.`] : []),
  ];
  try {
    const bytes = restricted ? await decryptPdf(given, path, "") : given;
    const doc = await loadForEditing(bytes);
    if (doc.getPageCount() !== pages) throw new Error(`only ${doc.getPageCount()} of its ${pages} pages can be read`);
    return { path, doc, warnings };
  } catch (cause) {
    throw damaged(path, cause);
  }
}

/** Leaves out every object that nothing refers to: what an edit replaced, and what earlier revisions left. */
export async function savePdf(doc: PDFDocument): Promise<Uint8Array> {
  await doc.flush();
  const used = new Set<unknown>();
  walkObjects(doc.context, (_, ref) => used.add(ref));
  for (const [ref] of doc.context.enumerateIndirectObjects()) if (!used.has(ref)) doc.context.delete(ref);
  return doc.save({ updateFieldAppearances: false, objectsPerTick: Infinity });
}
