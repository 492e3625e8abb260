import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import sharp from "sharp";
import { withPdf } from "../../../stdlib/formats/pdf/read/document.js";
import { rasterise } from "../../../stdlib/formats/pdf/read/raster.js";

const SIZE = [320, 170];
const COLUMNS = [
  { x: 20, width: 150, align: "left" },
  { x: 170, width: 50, align: "right" },
  { x: 220, width: 80, align: "right" },
];

/** A PDF with a page for each of these: a picture, or a function that draws. */
export function pdfOf(...pages) {
  const doc = new PDFDocument({ autoFirstPage: false });
  for (const page of pages) {
    doc.addPage({ size: SIZE, margin: 0 });
    if (typeof page === "function") page(doc);
    else doc.image(page, 0, 0, { fit: SIZE });
  }
  doc.end();
  return buffer(doc);
}

/** Draws an invoice with a ruled table under a dark header, and gives its text. */
export function invoice(number: string, items: Array<[string, number, number]>) {
  const money = (amount) => amount.toLocaleString("en-US", { minimumFractionDigits: 2 });
  const rows = [
    ["Goods", "Units", "Amount"],
    ...items.map(([name, units, amount]) => [name, `${units}`, money(amount)]),
    ["Total", "", money(items.reduce((sum, [, , amount]) => sum + amount, 0))],
  ];
  function draw(doc) {
    doc.fontSize(13).text(`Invoice number ${number}`, 20, 20).fontSize(10);
    for (const [index, row] of rows.entries()) {
      const y = 50 + 22 * index;
      if (index === 0) doc.rect(20, y, 280, 22).fill("#1f3864");
      for (const [column, { x, width, align }] of COLUMNS.entries()) {
        doc.rect(x, y, width, 22).lineWidth(0.7).stroke();
        doc.fillColor(index === 0 ? "white" : "black").text(row[column], x + 5, y + 7, { width: width - 10, align });
      }
    }
  }
  return { draw, text: `Invoice number ${number}\n\n${rows.map((row) => row.join("\t")).join("\n")}` };
}

/** A page as a picture, at `scale` pixels to the point. */
export async function scanned(draw, scale = 3) {
  const { data, ...size } = await withPdf(await pdfOf(draw), "page", (pdf) => rasterise(pdf, 1, { scale }));
  return sharp(data, { raw: { ...size, channels: 4 } }).removeAlpha();
}

/** The same, as a cheap scanner gives it: slanted, blurred and compressed. */
export async function roughlyScanned(draw, degrees: number) {
  return (await scanned(draw)).rotate(degrees, { background: "white" }).blur(0.8).jpeg({ quality: 55 }).toBuffer();
}
