import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import { COMPANY } from "./company.js";
import { CHAPTERS, SECTIONS, sentences, siteTable } from "./prose.js";
import { randomFor } from "./random.js";
import type { Risks } from "./risks.js";

type Document = PDFKit.PDFDocument;

const TITLE = `${COMPANY} annual report`;
/** After the cover and the contents. Thirteen chapters of six pages then make 80. */
const FIRST_CHAPTER_PAGE = 3;
const PARAGRAPHS = 5;
const SENTENCES = 4;
const MARGIN = 72;
const WIDTH = 612 - 2 * MARGIN;
const [INK, NAVY, GREY] = ["#222222", "#1f3a5f", "#777777"];

/** The report as a PDF. The number printed on each page is its place in the file. */
export async function reportOf(seed: number, { open, distractor }: Risks): Promise<Uint8Array> {
  const random = randomFor(seed, "report");
  const doc = new PDFDocument({
    size: "LETTER",
    margin: MARGIN,
    // A fixed date, so that a seed gives the same bytes each time.
    info: { Title: TITLE, CreationDate: new Date("2025-09-15T00:00:00Z") },
  });
  drawFront(doc);
  let page = FIRST_CHAPTER_PAGE;
  for (const [chapterIndex, chapter] of CHAPTERS.entries()) {
    for (const [sectionIndex, section] of SECTIONS.entries()) {
      startPage(doc, page);
      if (sectionIndex === 0) {
        doc.outline.addItem(chapter);
        drawHeading(doc, `${chapterIndex + 1}  ${chapter}`, 20);
      }
      drawHeading(doc, `${chapterIndex + 1}.${sectionIndex + 1}  ${section}`, 13);
      const routine = sentences(random);
      const paragraphs = Array.from({ length: PARAGRAPHS }, () => routine.splice(0, SENTENCES));
      const buried = [...open, distractor].find((risk) => risk.page === page);
      if (buried) random.pick(paragraphs).splice(2, 0, buried.passage);
      for (const paragraph of paragraphs) doc.text(paragraph.join(" "), { lineGap: 3 }).moveDown(0.8);
      if (sectionIndex % 2 === 1) drawTable(doc, siteTable(random));
      page++;
    }
  }
  doc.end();
  return buffer(doc);
}

function drawFront(doc: Document): void {
  doc.rect(0, 0, doc.page.width, 400).fill(NAVY);
  doc.fillColor("white").font("Helvetica-Bold").fontSize(34).text(COMPANY, MARGIN, 270);
  doc.font("Helvetica").fontSize(17).text("Annual report for the year ended 30 June 2025");
  startPage(doc, 2);
  drawHeading(doc, "Contents", 20);
  for (const [index, chapter] of CHAPTERS.entries()) {
    const { y } = doc;
    doc.text(`${index + 1}  ${chapter}`, MARGIN, y);
    doc.text(`${FIRST_CHAPTER_PAGE + index * SECTIONS.length}`, MARGIN, y, { align: "right" }).moveDown();
  }
}

function startPage(doc: Document, page: number): void {
  doc.addPage().font("Helvetica").fontSize(8).fillColor(GREY);
  doc.text(`${TITLE} 2025`, MARGIN, 40).text(`Page ${page}`, MARGIN, 40, { align: "right" });
  doc.y = MARGIN;
}

/** Leaves the body's font set. */
function drawHeading(doc: Document, text: string, size: number): void {
  doc.font("Helvetica-Bold").fontSize(size).fillColor(NAVY).text(text).moveDown(0.6);
  doc.font("Helvetica").fontSize(10.5).fillColor(INK);
}

function drawTable(doc: Document, rows: string[][]): void {
  for (const [index, cells] of rows.entries()) {
    const y = doc.y + 6;
    const width = WIDTH / cells.length;
    doc.font(index === 0 ? "Helvetica-Bold" : "Helvetica");
    for (const [column, cell] of cells.entries())
      doc.text(cell, MARGIN + column * width, y, { width, align: column === 0 ? "left" : "right" });
    doc
      .rect(MARGIN, doc.y + 1, WIDTH, 0.4)
      .fill(GREY)
      .fillColor(INK);
  }
}
