import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import ExcelJS from "exceljs";
import { archives, documents, email, ocr, spreadsheets } from "foundry-workbench/stdlib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { codeBlocks, runExample, runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { tempDir } from "../../support/temp.js";
import { zipped } from "../../support/zipped.js";
import { attached, multipart, part } from "../email/messages.js";
import { invoice, pdfOf, roughlyScanned, scanned } from "./scans.js";

const ENGLISH = resolve("node_modules/@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz");
const { draw, text } = invoice("2041", [
  ["Copper pipe", 4, 50],
  ["Brass valve", 1, 1118.2],
]);
const line = (words) => (doc) => doc.fontSize(14).text(words, 30, 60);
const png = async (page, scale?) => (await scanned(page, scale)).png().toBuffer();
const SHADOW = Buffer.from(`<svg width="960" height="510"><linearGradient id="g"><stop stop-color="#eee"/>
  <stop offset="1" stop-color="#555"/></linearGradient><rect width="960" height="510" fill="url(#g)"/></svg>`);

test.for([
  ["clean", () => png(draw)],
  ["upside down", async () => (await scanned(draw)).rotate(180).png().toBuffer()],
  ["slanted and blurred", () => roughlyScanned(draw, -3)],
  ["sideways", async () => (await scanned(draw)).rotate(90).png().toBuffer()],
  [
    "turned by its EXIF",
    async () => (await scanned(draw)).rotate(270).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
  ],
  [
    "in a shadow",
    async () =>
      (await scanned(draw))
        .composite([{ input: SHADOW, blend: "multiply" }])
        .jpeg()
        .toBuffer(),
  ],
  ["light on dark", async () => (await scanned(draw)).negate().png().toBuffer()],
  ["as small as on a screen", () => png(draw, 1.2), {}],
] as const)("a ruled table is read whole from a picture that is %s", async ([, make, options = { scale: 1 }]) => {
  const { call } = await withModule(ocr(), { "/inbox/a": make() });
  const result = await call("recognize", "/inbox/a", options);
  expect(result).toMatchObject({ source: "image", language: "eng", totalPages: 1, text, characters: text.length });
  expect(result.confidence).toBeGreaterThan(85);
  expect(result.note).toBeUndefined();
});

test("columns of prose are read in turn, below their heading", async () => {
  const heading = "The annual report of the harbour and its many workers";
  const prose = `Payment is due within thirty days of the date shown above and should be made by bank transfer to the
    account that we have named in our letter. Goods remain our property until they have been paid for in full, and any
    damage must be reported to the carrier at once. We thank you for your continued custom.`.replace(/\s+/g, " ");
  const page = (doc) =>
    doc.fontSize(9).text(heading, 40, 20).text(prose, 20, 45, { columns: 2, width: 280, height: 64 });
  const { call } = await withModule(ocr(), { "/inbox/a.png": png(page) });
  expect((await call("recognize", "/inbox/a.png", { scale: 1 })).text.replace(/\s+/g, " ")).toBe(`${heading} ${prose}`);
});

test("a PDF's text layer is used where there is one, and documents points here for the rest", async () => {
  const pdf = pdfOf(line("This page was typed: 0O1lI"), await png(line("This page was scanned")), () => {});
  const { call, script } = await withModule([ocr({ maxPages: 1 }), documents()], { "/inbox/a.pdf": pdf });
  expect(await call("describe", "/inbox/a.pdf")).toMatchObject({
    format: "pdf",
    totalPages: 3,
    textLayerPages: 1,
    needsOcr: true,
    scannedPages: "2",
    languages: ["eng"],
  });
  const { pages, confidence } = await call("recognize", "/inbox/a.pdf");
  expect(pages).toEqual([
    { page: 1, text: "This page was typed: 0O1lI", confidence: 100, words: 5, textLayer: true },
    { page: 2, text: "This page was scanned", confidence, words: 4 },
    { page: 3, text: "", confidence: 0, words: 0 },
  ]);
  expect(await call("recognize", "/inbox/a.pdf", { pages: 1 })).toMatchObject({
    confidence: 100,
    pages: [{ page: 1 }],
  });
  expect((await call("recognize", "/inbox/a.pdf", { pages: 1, force: true })).pages[0].textLayer).toBeUndefined();
  await expect(call("recognize", "/inbox/a.pdf", { force: true })).rejects.toThrow(/3 pages .* takes 1 .*pages: "1"/);
  const source = `import { pdf } from "env:documents"; export default async () => (await pdf.extractText("/inbox/a.pdf")).note;`;
  expect(await script(source)).toContain('recognize("/inbox/a.pdf", { pages: "2" }) from env:ocr');
});

test("each page of a TIFF is read, and a blank or illegible one is pointed out", async () => {
  const smudged = await (await scanned(line("Third sheet of the fax"))).blur(4.5).png().toBuffer();
  const frames = [await png(line("First sheet")), await png(() => {}), smudged];
  const tiff = sharp(frames, { join: { animated: true } })
    .tiff({ compression: "lzw" })
    .toBuffer();
  const { run } = await withModule(ocr(), { "/inbox/fax.tiff": tiff });
  const { result, stderr } = await run("recognize", "/inbox/fax.tiff", { scale: 1 });
  expect(result.pages.slice(0, 2).map((page) => page.text)).toEqual(["First sheet", ""]);
  expect(result.pages[2].confidence).toBeLessThan(80);
  expect(result.note).toContain("No words were found on page 2");
  expect(stderr).toContain(result.note);
});

test("without its packages it is left out, with the install line", () => {
  const cwd = tempDir();
  for (const name of ["dist", "package.json"]) symlinkSync(resolve(name), join(cwd, name));
  const program = `import { createWorkingEnvironment } from "foundry-workbench";
    import { ocr } from "foundry-workbench/stdlib";
    const env = await createWorkingEnvironment({ stdlib: [ocr()] });
    console.log(JSON.stringify([env.moduleDescriptions.has("ocr"), env.warnings.join()]));
    await env.close();`;
  const output = execFileSync(process.execPath, ["--preserve-symlinks", "--input-type=module", "-e", program], {
    cwd,
    env: {},
  });
  expect(JSON.parse(output.toString())).toEqual([
    false,
    expect.stringContaining("npm install tesseract.js @tesseract.js-data/eng"),
  ]);
});

test("bad files and options are refused with the cause", async () => {
  const cut = (await png(draw)).subarray(0, 2000);
  const { call } = await withModule(ocr(), { "/inbox/a.txt": "words", "/inbox/cut.png": cut });
  await expect(call("recognize", "/inbox/a.txt")).rejects.toThrow("neither a PDF nor an image");
  await expect(call("recognize", "/inbox/cut.png")).rejects.toThrow("/inbox/cut.png is damaged");
  await expect(call("recognize", "/inbox/cut.png", { pages: 2 })).rejects.toThrow("has no page 2");
  await expect(call("recognize", "/inbox/cut.png", { language: "eng" })).rejects.toThrow('Did you mean "lang"');
  expect(() => ocr({ maxPages: 0 })).toThrow("maxPages must be a number above 0");
  expect(() => ocr({ langPath: "/no/such/folder" })).toThrow("langPath must be a folder");
});

test("the types match, and the README and recipe run", async () => {
  const { env, fs, audit } = await withModule(ocr(), { "/inbox/scan.pdf": pdfOf(await png(line("Good morning"))) });
  expect((await audit()).problems).toEqual([]);
  await runExamples(env, ocr());
  expect(await fs.readFile("/tmp/ocr/inbox/scan.pdf/page-0001.txt")).toBe("Good morning");
});

test("an email with a zip of scanned invoices becomes a workbook with the right total", async () => {
  const scan = (number, items, degrees) => roughlyScanned(invoice(number, items).draw, degrees);
  const zip = zipped({
    "März/a.pdf": await pdfOf(
      await scan(
        "2041",
        [
          ["Copper pipe", 4, 50],
          ["Brass valve", 2, 1118.2],
        ],
        1.5,
      ),
    ),
    "März/B.PDF": await pdfOf(await scan("2042", [["Labour", 7, 315.75]], -2)),
    "photo.jpg": await scan(
      "2057",
      [
        ["Delivery", 3, 29.97],
        ["Solder", 12, 86.4],
      ],
      0.7,
    ),
    "__MACOSX/März/._a.pdf": "Finder's own",
    "taxed.pdf": await pdfOf(line("Invoice number 7\nTotal before tax 10.00\nTotal 12.00")),
    "terms.txt": "Thirty days",
  });
  const message = multipart([part(["Content-Type: text/plain"], "March invoices."), attached("scans.zip", zip)]);
  const { env, fs } = await withModule([email(), archives(), ocr(), spreadsheets()], {
    "/inbox/invoices.eml": message,
  });

  const [recipe] = codeBlocks(await fs.readFile("/skills/mailed-invoices.md"), "js");
  expect(await runExample(env, "invoices", recipe)).toMatch(/taxed\.pdf.*terms\.txt/s);

  const workbook = await new ExcelJS.Workbook().xlsx.load(await fs.readBytes("/out/invoices.xlsx"));
  const column = (letter) => workbook.worksheets[0].getColumn(letter).values.slice(2);
  expect(column("A")).toEqual(["2041", "2042", "2057", "Total"]);
  expect(column("D")).toEqual([1168.2, 315.75, 116.37, { formula: "SUM(D2:D4)", result: expect.closeTo(1600.32) }]);
});

// Last, because damaged data ends the engine, which is slow to start.
test("languages come from langPath or a package, and one that is missing or damaged is named", async () => {
  const langPath = tempDir();
  symlinkSync(ENGLISH, join(langPath, "enm.traineddata.gz"));
  writeFileSync(join(langPath, "bad.traineddata"), "not a model");
  const { call } = await withModule(ocr({ langPath }), { "/inbox/a.png": png(line("Good morning")) });
  expect(await call("languages")).toEqual(["eng", "bad", "enm"]);
  expect(await call("recognize", "/inbox/a.png", { lang: "enm+eng", scale: 1 })).toMatchObject({
    text: "Good morning",
  });
  await expect(call("recognize", "/inbox/a.png", { lang: "deu" })).rejects.toThrow("Use one of: eng, bad, enm");
  await expect(call("recognize", "/inbox/a.png", { lang: "bad" })).rejects.toThrow("failed with the data for bad");
  const { env } = await withModule(ocr({ languages: ["eng", "deu"] }));
  expect(env.warnings.join()).toContain("npm install @tesseract.js-data/deu");
});
