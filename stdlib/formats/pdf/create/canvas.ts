import type { Readable } from "node:stream";
import PDFDocument from "pdfkit";
import type { Report } from "../../report/compose.js";
import { Typesetter } from "../../report/layout/typesetter.js";
import type { OwnFaces } from "./own-faces.js";
import { PdfPainter } from "./painter.js";
import { shaperWith } from "./shaping.js";
import { TagTree } from "./tags.js";

/** The bytes of a PDF whose pages `paint` adds. That of a report is tagged. */
export async function paintPdf(
  faces: OwnFaces | undefined,
  paint: (painter: PdfPainter, type: Typesetter) => void | Promise<void>,
  report?: Report,
): Promise<Uint8Array> {
  const tagging = report && { tagged: true, lang: report.language, displayTitle: !!report.title };
  // An empty `font` keeps pdfkit from loading Helvetica, which is never used.
  const doc = new PDFDocument({ autoFirstPage: false, pdfVersion: "1.7", font: "", ...tagging });
  const type = new Typesetter(shaperWith(faces), report?.statedLeftward);
  await paint(new PdfPainter(doc, type, report && new TagTree(doc), report?.colours.link), type);
  doc.end();
  return Buffer.concat(await (doc as unknown as Readable).toArray());
}
