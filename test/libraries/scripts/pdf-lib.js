import { readFile, writeFile } from "node:fs/promises";
import { degrees, PageSizes, PDFDocument, rgb, StandardFonts } from "@cantoo/pdf-lib";
import * as fontkit from "fontkit";

async function numbered(count) {
  const doc = await PDFDocument.create();
  for (let page = 1; page <= count; page++) doc.addPage([300, 200]).drawText(`Page ${page}`, { x: 20, y: 150 });
  return doc;
}

const save = async (dir, doc) => writeFile(`${dir}/out.pdf`, await doc.save());

export async function create(dir) {
  const doc = await PDFDocument.create();
  const font = await doc.embedFont(StandardFonts.TimesRomanBold);
  const page = doc.addPage(PageSizes.A4);
  page.drawText("Invoice €120\nfor the café", { x: 50, y: 780, size: 24, font, color: rgb(0, 0.3, 0.6) });
  await save(dir, doc);
  return font.widthOfTextAtSize("Invoice", 24);
}

export async function watermark(dir) {
  await writeFile(`${dir}/in.pdf`, await (await numbered(2)).save());
  const doc = await PDFDocument.load(await readFile(`${dir}/in.pdf`));
  for (const page of doc.getPages()) page.drawText("DRAFT", { x: 90, y: 40, rotate: degrees(30), opacity: 0.3 });
  await save(dir, doc);
}

export async function rearrange(dir) {
  const doc = await numbered(2);
  for (const page of await doc.copyPages(await numbered(5), [4, 2])) doc.addPage(page);
  doc.removePage(0);
  doc.getPage(0).setRotation(degrees(90));
  await save(dir, doc);
  return doc.getPageCount();
}

export async function images(dir) {
  const doc = await numbered(1);
  const png = await doc.embedPng(await readFile(`${dir}/logo.png`));
  const jpg = await doc.embedJpg(new Uint8Array(await readFile(`${dir}/photo.jpg`)));
  doc.getPage(0).drawImage(png, { x: 10, y: 10, ...png.scale(2) });
  doc.getPage(0).drawImage(jpg, { x: 150, y: 10 });
  await save(dir, doc);
}

export async function form(dir) {
  const blank = await numbered(1);
  blank.getForm().createTextField("name").addToPage(blank.getPage(0), { x: 20, y: 80, height: 24 });
  blank.getForm().createCheckBox("agreed").addToPage(blank.getPage(0), { x: 20, y: 20 });
  const doc = await PDFDocument.load(await blank.save());
  const fields = doc.getForm().getFields();
  doc.getForm().getTextField("name").setText("Zoë");
  doc.getForm().getCheckBox("agreed").check();
  const found = fields.map((field) => [field.constructor.name, field.getName()]);
  doc.getForm().flatten();
  await save(dir, doc);
  return found;
}

export async function fontFile(dir) {
  const doc = await numbered(1);
  doc.registerFontkit(fontkit);
  const font = await doc.embedFont(await readFile(`${dir}/font.ttf`), { subset: true });
  doc.getPage(0).drawText("Łódź, Αθήνα, Київ", { x: 20, y: 60, font });
  await save(dir, doc);
}

export async function metadata() {
  const doc = await numbered(1);
  doc.setTitle("報告");
  doc.setKeywords(["one", "two"]);
  await doc.attach(new TextEncoder().encode("a,b"), "data.csv", { mimeType: "text/csv" });
  const again = await PDFDocument.load(await doc.saveAsBase64({ dataUri: true }));
  return [again.getTitle(), again.getKeywords()];
}

export async function shapesAndEmbeddedPages(dir) {
  const doc = await numbered(1);
  const [small] = await doc.embedPdf(await (await numbered(1)).save());
  doc.getPage(0).drawPage(small, { x: 150, y: 0, xScale: 0.5, yScale: 0.5 });
  doc.getPage(0).drawSvgPath("M 0,20 L 100,60 Q 130,90 50,100 Z", { x: 10, y: 120, color: rgb(1, 0, 0) });
  await save(dir, doc);
}

export async function encrypted() {
  const doc = await numbered(3);
  doc.encrypt({ userPassword: "open", ownerPassword: "own" });
  return (await PDFDocument.load(await doc.save(), { password: "open" })).getPageCount();
}
