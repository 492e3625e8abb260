import fs from "node:fs";
import { pipeline } from "node:stream/promises";
import * as docx from "docx";
import { Document, HeadingLevel, Packer, Paragraph, Table, TableCell, TableRow, TextRun, WidthType } from "docx";

const documentOf = (children, options, section) => new Document({ ...options, sections: [{ ...section, children }] });
const save = async (dir, ...parts) => fs.writeFileSync(`${dir}/out.docx`, await Packer.toBuffer(documentOf(...parts)));

export const paragraphs = (dir) =>
  save(dir, [
    new Paragraph({ text: "Memo", heading: HeadingLevel.HEADING_1 }),
    new Paragraph({ children: [new TextRun("Größe & <東京> "), new TextRun({ text: "🙂", bold: true })] }),
  ]);

export function table(dir) {
  const row = (cells) =>
    new TableRow({ children: cells.map((text) => new TableCell({ children: [new Paragraph(text)] })) });
  const rows = [row(["Item", "Price"]), row(["Tea", "3.20"])];
  return save(dir, [new Table({ rows, width: { size: 100, type: WidthType.PERCENTAGE } })]);
}

export function image(dir) {
  const picture = { type: "png", data: fs.readFileSync(`${dir}/logo.png`), transformation: { width: 80, height: 60 } };
  return save(dir, [new Paragraph({ children: [new docx.ImageRun(picture)] })]);
}

export function headersAndFooters(dir) {
  const number = new Paragraph({ children: [new TextRun({ children: ["Page ", docx.PageNumber.CURRENT] })] });
  const headers = { default: new docx.Header({ children: [new Paragraph("Confidential")] }) };
  const properties = { page: { size: { orientation: docx.PageOrientation.LANDSCAPE } } };
  const footers = { default: new docx.Footer({ children: [number] }) };
  return save(dir, [new Paragraph("Body")], {}, { headers, footers, properties });
}

export function lists(dir) {
  const config = [{ reference: "steps", levels: [{ level: 0, format: docx.LevelFormat.DECIMAL, text: "%1." }] }];
  const step = new Paragraph({ text: "Boil", numbering: { reference: "steps", level: 0 } });
  return save(dir, [step, new Paragraph({ text: "Milk", bullet: { level: 0 } })], { numbering: { config } });
}

export function references(dir) {
  const link = new docx.ExternalHyperlink({ link: "https://example.com", children: [new TextRun("Source")] });
  const body = new Paragraph({ children: [link, new docx.FootnoteReferenceRun(1)] });
  const footnotes = { 1: { children: [new Paragraph("Seen in March.")] } };
  return save(dir, [new docx.TableOfContents("Contents", { hyperlink: true }), body], { footnotes });
}

export async function base64(dir) {
  const styles = { paragraphStyles: [{ id: "Aside", name: "Aside", run: { italics: true, color: "666666" } }] };
  const text = await Packer.toBase64String(
    documentOf([new Paragraph({ text: "Quietly", style: "Aside" })], { styles }),
  );
  fs.writeFileSync(`${dir}/out.docx`, text, "base64");
}

export async function stream(dir) {
  await pipeline(Packer.toStream(documentOf([new Paragraph("Streamed")])), fs.createWriteStream(`${dir}/out.docx`));
}

export async function template(dir) {
  const data = await Packer.toBuffer(documentOf([new Paragraph("Dear {{name}},")]));
  const patches = { name: { type: docx.PatchType.PARAGRAPH, children: [new TextRun("Zoë")] } };
  fs.writeFileSync(`${dir}/out.docx`, await docx.patchDocument({ outputType: "nodebuffer", data, patches }));
  return docx.patchDetector({ data });
}
