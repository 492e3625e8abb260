import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { needs } from "../../support/programs.js";
import { withLibraries } from "../libraries.js";

const WORDS = "Łódź Αθήνα Київ ≥ ₹5";

async function drawn(source: string) {
  const { fs, runScript } = await withLibraries();
  const run = await runScript(source);
  const input = run.ok ? await fs.readBytes("/out/a.pdf") : undefined;
  return { ...run, text: input && execFileSync("pdftotext", ["-raw", "-", "-"], { input, encoding: "utf8" }) };
}

// Nothing waits for the file to be finished, as in pdfkit's own examples.
const withPdfkit = (body: string) =>
  drawn(`
    import fs from "fs";
    import PDFDocument from "pdfkit";
    export default () => {
      const doc = new PDFDocument();
      doc.pipe(fs.createWriteStream("/out/a.pdf"));
      ${body};
      doc.end();
    };`);

const withPdfLib = (font: string, text: string) =>
  drawn(`
    import fs from "fs";
    import { PDFDocument } from "pdf-lib";
    export default async () => {
      const doc = await PDFDocument.create();
      doc.addPage().drawText("${text}", { x: 50, y: 500, font: await doc.embedFont("${font}") });
      fs.writeFileSync("/out/a.pdf", await doc.save());
    };`);

test.for([`text("${WORDS}")`, `font("Times-Bold").list(["${WORDS}"])`, `table({ data: [["${WORDS}"]] })`])(
  "pdfkit's doc.%s falls back to a font that has the characters",
  async (call, context) => {
    needs(context, "pdftotext");
    const { text, stderr } = await withPdfkit(`doc.${call}`);
    expect(text).toContain(WORDS);
    expect(stderr).toContain('has no "Ł" (U+0141)');
  },
);

test("the built-in font can be asked for by name", async (context) => {
  needs(context, "pdftotext");
  const expected = { text: expect.stringContaining(WORDS), stderr: "" };
  expect(await withPdfkit(`doc.font("Inter-Bold").text("${WORDS}")`)).toMatchObject(expected);
  expect(await withPdfLib("Inter-Italic", WORDS)).toMatchObject(expected);
});

test("pdfkit keeps words apart at a tab or a carriage return", async (context) => {
  needs(context, "pdftotext");
  const { text } = await withPdfkit(String.raw`doc.text("net\tgross\rtax")`);
  expect(text).toMatch(/^net\s+gross\s+tax/);
});

test("a character that would be garbled is named, with the way out", async () => {
  expect((await withPdfkit('doc.text("Total 東")')).error).toMatch(/"東" \(U\+6771\).*\.ttf/);
  expect((await withPdfLib("Helvetica-Bold", WORDS)).error).toMatch(/"Ł" \(U\+0141\).*embedFont\("Inter-Bold"\)/);
  expect((await withPdfLib("Inter", "東")).error).toMatch(/"東" \(U\+6771\).*\.ttf/);
});
