import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { brotliCompressSync, constants, deflateSync } from "node:zlib";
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

/** A TrueType file as the two web formats, with its tables compressed and otherwise as they are. */
function webFonts(ttf: Buffer) {
  const longs = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer).swap32();
  const tables = Array.from({ length: ttf.readUInt16BE(4) }, (_, index) => {
    const [tag, , start, length] = [12, 16, 20, 24].map((offset) => ttf.readUInt32BE(offset + 16 * index));
    return { tag, bytes: ttf.subarray(start, start + length) };
  });
  const header = (signature, ...rest) => [Buffer.from(signature), longs(0x10000, 0, tables.length << 16, ...rest)];
  const deflated = tables.map(({ bytes }) => (bytes.length > 1000 ? deflateSync(bytes, { level: 1 }) : bytes));
  const startOf = (index) =>
    deflated.slice(0, index).reduce((sum, { length }) => sum + length, 44 + 20 * tables.length);
  const listed = tables.map(({ tag, bytes }, at) => longs(tag, startOf(at), deflated[at].length, bytes.length, 0));
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1 };
  const packed = brotliCompressSync(Buffer.concat(tables.map(({ bytes }) => bytes)), { params });
  const entries = tables.flatMap(({ tag, bytes: { length } }) => [
    Buffer.of(/glyf|loca/.test(String(longs(tag))) ? 0xff : 0x3f),
    longs(tag),
    Buffer.of((length >> 14) | 0x80, ((length >> 7) & 0x7f) | 0x80, length & 0x7f).subarray(
      length >> 14 ? 0 : length >> 7 ? 1 : 2,
    ),
  ]);
  return {
    woff: Buffer.concat([...header("wOFF", ...Array(7).fill(0)), ...listed, ...deflated]),
    woff2: Buffer.concat([...header("wOF2", 0, packed.length, ...Array(6).fill(0)), ...entries, packed]),
  };
}

test("fontkit reads both web formats as it reads TrueType", async () => {
  const { fs, script } = await withLibraries();
  const ttf = readFileSync("dist/fonts/Inter_400Regular.ttf");
  for (const [name, bytes] of Object.entries({ ttf, ...webFonts(ttf) })) await fs.writeFile(`/out/a.${name}`, bytes);
  const [plain, ...web] = await script<string[]>(`import { openSync } from "fontkit";
    export default () => ["ttf", "woff", "woff2"].map((name) => openSync("/out/a." + name).glyphForCodePoint(65).path.toSVG());`);
  expect(plain).toMatch(/^M.+Z$/);
  expect(web).toEqual([plain, plain]);
});
