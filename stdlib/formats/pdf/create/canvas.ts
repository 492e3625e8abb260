import type { Readable } from "node:stream";
import PDFDocument from "pdfkit";
import type { OwnFaces } from "./own-faces.js";
import { Typesetter } from "./typesetter.js";

/** The bytes of a PDF whose pages `paint` adds. */
export async function paintPdf(
  faces: OwnFaces | undefined,
  paint: (type: Typesetter) => void | Promise<void>,
): Promise<{ bytes: Uint8Array; warnings: Set<string> }> {
  // An empty `font` keeps pdfkit from loading Helvetica, which is never used.
  const doc = new PDFDocument({ autoFirstPage: false, bufferPages: true, pdfVersion: "1.7", font: "" });
  const type = new Typesetter(doc, faces);
  await paint(type);
  doc.end();
  return { bytes: Buffer.concat(await (doc as unknown as Readable).toArray()), warnings: type.warnings };
}
