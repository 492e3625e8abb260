import fs from "node:fs";
import { finished, pipeline } from "node:stream/promises";
import PDFDocument from "pdfkit";

async function save(dir, options, draw) {
  const doc = new PDFDocument(options);
  const file = doc.pipe(fs.createWriteStream(`${dir}/out.pdf`));
  const result = draw(doc);
  doc.end();
  await finished(file);
  return result;
}

const PROSE = "Revenue rose by €4m — “a good quarter”, said the café's owner. ".repeat(60);

export const text = (dir) =>
  save(dir, { size: "A4", margin: 50, info: { Title: "Brief" } }, (doc) => {
    doc.font("Helvetica-Bold").fontSize(22).text("Quarterly brief", { align: "center" }).moveDown();
    doc.font("Times-Roman").fontSize(11).text(PROSE, { columns: 2, align: "justify" });
    return [doc.widthOfString("Total"), doc.heightOfString(PROSE, { width: 200 })];
  });

export const vectors = (dir) =>
  save(dir, {}, (doc) => {
    doc.moveTo(100, 150).lineTo(100, 250).lineTo(200, 250).fill("#FF3300");
    doc.save().rotate(15).path("M 250,75 L 323,301 131,161 369,161 177,301 z").fill("navy", "even-odd").restore();
    doc.roundedRect(50, 400, 200, 80, 8).fill(doc.linearGradient(50, 0, 250, 0).stop(0, "green").stop(1, "yellow"));
  });

export const images = (dir) =>
  save(dir, {}, (doc) => {
    doc.image(`${dir}/logo.png`, { fit: [120, 120] });
    doc.image(fs.readFileSync(`${dir}/photo.jpg`), 300, 72, { width: 100 });
    doc.image(`data:image/png;base64,${fs.readFileSync(`${dir}/logo.png`).toString("base64")}`, 72, 300);
  });

export const fontFile = (dir) =>
  save(dir, {}, (doc) => {
    doc.registerFont("Body", `${dir}/font.ttf`).font("Body").text("Łódź, Αθήνα, Київ");
  });

export const tablesAndLists = (dir) =>
  save(dir, {}, (doc) => {
    doc.list(["First", "Second", ["Nested"]]).moveDown();
    doc.table({ data: [["Region", "Amount"], ...Array.from({ length: 60 }, (_, row) => [`R${row}`, `${row * 3}`])] });
  });

export const pageNumbers = (dir) =>
  save(dir, { bufferPages: true }, (doc) => {
    doc.text("One").addPage({ layout: "landscape" }).text("Two", { link: "https://example.com", underline: true });
    doc.outline.addItem("Second page");
    const { count } = doc.bufferedPageRange();
    for (let page = 0; page < count; page++) doc.switchToPage(page).write(`% ${page}`);
    doc.text(`Page ${count} of ${count}`, 72, 400);
  });

export const encrypted = (dir) =>
  save(dir, { ownerPassword: "owner", pdfVersion: "1.7ext3", permissions: { copying: true } }, (doc) => {
    doc.text("Only for reading");
  });

export const archival = (dir) =>
  save(dir, { subset: "PDF/A-3b", pdfVersion: "1.7", tagged: true, font: `${dir}/font.ttf` }, (doc) => {
    doc.text("Kept for ten years").file(`${dir}/logo.png`);
  });

export async function toBuffer(dir) {
  const doc = new PDFDocument();
  const chunks = [];
  doc.on("data", (chunk) => chunks.push(chunk));
  const ended = new Promise((resolve) => doc.on("end", resolve));
  doc.font("Courier").text("From chunks").font("ZapfDingbats").text("4").end();
  await ended;
  await fs.promises.writeFile(`${dir}/out.pdf`, Buffer.concat(chunks));
}

export async function throughPipeline(dir) {
  const doc = new PDFDocument();
  doc.text("Piped", { continued: true }).fillColor("red").text(" along").end();
  await pipeline(doc, fs.createWriteStream(`${dir}/out.pdf`));
}
