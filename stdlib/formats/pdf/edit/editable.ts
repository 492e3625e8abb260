import { ParseSpeeds, PDFDocument } from "@cantoo/pdf-lib";
import type { OutlineEntry } from "../../../documents/api.js";
import { damaged } from "../../damage.js";
import { decryptPdf } from "../../encryption/pdf.js";
import { type Inputs, input } from "../../inputs.js";
import { withPdf } from "../read/document.js";
import { bookmarksOf } from "./outline.js";

/** A PDF opened for changing. */
export interface Editable {
  path: string;
  doc: PDFDocument;
  bookmarks: OutlineEntry[];
  /** What any changed copy loses. */
  warnings: string[];
}

/** PDFium reads it first, because pdf-lib opens a file that is cut short as if the missing pages had never been. */
export async function openEditable(path: string, inputs: Inputs): Promise<Editable> {
  const given = input(inputs, path);
  const { pages, bookmarks, restricted, signed } = await withPdf(given, path, (pdf) => ({
    pages: pdf.pageCount,
    bookmarks: bookmarksOf(pdf),
    restricted: pdf.engine.c.FPDF_GetSecurityHandlerRevision(pdf.handle) >= 0,
    signed: pdf.engine.c.FPDF_GetSignatureCount(pdf.handle) > 0,
  }));
  const warnings = [
    ...(restricted ? [`${path} limits printing or editing, and the file written from it does not.`] : []),
    ...(signed ? [`${path} has a signature field. A digital signature is not valid in a changed copy.`] : []),
  ];
  try {
    const bytes = restricted ? await decryptPdf(given, path, "") : given;
    const options = { updateMetadata: false, preserveXFA: true, parseSpeed: ParseSpeeds.Fastest };
    const doc = await PDFDocument.load(bytes, options);
    if (doc.getPageCount() !== pages) throw new Error(`only ${doc.getPageCount()} of its ${pages} pages can be read`);
    return { path, doc, bookmarks, warnings };
  } catch (cause) {
    throw damaged(path, cause);
  }
}

export function save(doc: PDFDocument): Promise<Uint8Array> {
  return doc.save({ updateFieldAppearances: false, objectsPerTick: Infinity });
}
