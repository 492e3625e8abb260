import { buffer } from "node:stream/consumers";
import * as docx from "docx";
import PDFDocument from "pdfkit";
import PptxGenJS from "pptxgenjs";
import { halves } from "../../support/pictures.js";

export const wordFile = (...sections) => docx.Packer.toBuffer(new docx.Document({ sections }));
export const paragraph = (run) => new docx.Paragraph({ children: [new docx.TextRun(run)] });

/** Pages of 200 by 100 points. The nth has a red bar 10n points long in its top left corner. */
export function pdf(pages = 3, options = {}) {
  const document = new PDFDocument({ autoFirstPage: false, ...options });
  for (let page = 1; page <= pages; page++)
    document
      .addPage({ size: [200, 100] })
      .rect(0, 0, 10 * page, 10)
      .fill("red");
  document.end();
  return buffer(document);
}

/** Slides of 720 by 405 points: a title, then a hidden one with red text above a picture that is red and blue. */
export async function deck() {
  const slides = new PptxGenJS();
  slides.addSlide().addText("First <& only>", { x: 1, y: 1, w: 8, h: 1 });
  const second = slides.addSlide();
  second.hidden = true;
  second.addText("SECOND", { x: 1, y: 0, w: 8, h: 1, fontSize: 54, color: "FF0000", bold: true });
  const picture = await (await halves()).png().toBuffer();
  second.addImage({ data: `image/png;base64,${picture.toString("base64")}`, x: 2, y: 2, w: 4, h: 2 });
  return slides.write({ outputType: "nodebuffer" });
}
