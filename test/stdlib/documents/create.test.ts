import { readFileSync } from "node:fs";
import { PDFDocument } from "@cantoo/pdf-lib";
import fc from "fast-check";
import { documents } from "foundry-workbench/stdlib";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { runExamples } from "../../support/examples.js";
import { needs } from "../../support/programs.js";
import { printed } from "../render/office.js";
import { desk, poppler, squeezed, wordsOf } from "./desk.js";

const PROSE = "The quarter closed ahead of plan, though costs rose in two of the four regions. ";
const CHART = {
  type: "bar",
  title: "Units sold",
  labels: ["Alder", "Birch"],
  series: [{ name: "Q3", values: [3, 5] }],
};
const LEDGER = {
  headers: ["Item", "Notes", "Amount"],
  rows: Array.from({ length: 60 }, (_, row) => [`item${row}`, PROSE.repeat(row % 3), 7 * 10 ** (row % 5) + 0.25]),
  total: ["Total", null, 933339],
};

async function made(spec, files = {}) {
  const { call, fs, findings } = await desk(files);
  await call("pdf.create", "/out/a.pdf", spec);
  expect(await findings("/out/a.pdf")).toEqual([]);
  return fs.readBytes("/out/a.pdf");
}

const picture = (width, height) => sharp({ create: { width, height, channels: 3, background: "teal" } });

test("the types match the bindings, and the README and recipes run with no findings", async () => {
  const form = await PDFDocument.create();
  const page = form.addPage();
  form.getForm().createTextField("name").addToPage(page, { x: 60, y: 740, height: 20 });
  form.getForm().createCheckBox("agree").addToPage(page, { x: 60, y: 700, width: 14, height: 14 });
  const { env, audit, call } = await desk({ "/inbox/form.pdf": await form.save() });
  const clauses = ["Payment is due within sixty days.", "The Supplier may raise its fees.", "English law applies."];
  const table = [
    ["Item", "Price"],
    ["{{#items}}{{name}}", "{{price}}{{/items}}"],
  ];
  const uploads = {
    "agreement.docx": [{ bullets: clauses, numbered: true }],
    "letter.docx": [{ text: "Dear {{client}}," }, { table }, { text: "{{#overdue}}Please pay at once.{{/overdue}}" }],
    "letter.pdf": [{ text: "Imke Voss (iv@example.com) complained. Ms Voss was paid." }],
    "report.pdf": [{ text: "Sales rose. The main risk is one supplier." }],
  };
  for (const [name, content] of Object.entries(uploads)) {
    await call(`${name.split(".")[1]}.create`, `/inbox/${name}`, { content });
  }
  expect((await audit()).problems).toEqual([]);
  // This recipe types figures in place of a file's, so they are given as an input.
  await env.fs.writeFile("/inbox/figures.txt", "North made 486211, and South 351000");
  await runExamples(env, documents());
});

describe("pdf.create", () => {
  test("prints every block, and a title that is also the first heading once", async (context) => {
    needs(context, "pdftotext", "pdfinfo", "pdfimages");
    const content = [
      { heading: "Q3 Brief" },
      { text: ["Plain, ", { text: "bold", bold: true }, " and **not Markdown** -> 3x4."] },
      { bullets: ["First", "Second"], numbered: true },
      { chart: CHART, caption: "From the ledger" },
    ];
    const bytes = await made({
      title: "Q3 brief",
      subtitle: "All regions",
      author: "Zoë",
      footer: "Internal",
      content,
    });
    const text = squeezed(poppler("pdftotext", bytes, "-layout"));
    expect(text).toMatch(
      /^Q3 brief All regions Plain, bold and \*\*not Markdown\*\* -> 3x4\. 1\. First 2\. Second Units sold/,
    );
    expect(text).toMatch(/Alder Birch From the ledger Internal 1 ?\/ ?1$/);
    expect(poppler("pdfinfo", bytes)).toMatch(/Title: +Q3 brief\nAuthor: +Zoë/);
    expect(poppler("pdfimages", bytes, "-list")).not.toMatch(/ image /);
  });

  test("repeats a table's header, and aligns its numbers inside the margins", async (context) => {
    needs(context, "pdftotext");
    const words = wordsOf(await made({ content: [{ table: LEDGER }] }));
    const pages = words.at(-1).page;
    expect(pages).toBeGreaterThan(1);
    expect(words.filter(({ text }) => text === "Amount")).toHaveLength(pages);
    const amounts = words.filter(({ text }) => text.endsWith(".25"));
    expect(amounts).toHaveLength(60);
    expect(amounts[4].text).toBe("70,000.25");
    for (const { right } of amounts) expect(right).toBeCloseTo(amounts[0].right, 0);
    expect(Math.max(...words.map(({ right }) => right))).toBeLessThan(595.28 - 55);
  });

  test("writes numbers by their column, and leaves years and IDs alone", async () => {
    const { call } = await desk();
    const rows = [
      { code: 10001, orderId: 123456, Opened: 2024, Units: 12000, Price: 0.1 + 0.2, Mean: 100 / 3, Cost: 1234.5 },
      { code: 10002, orderId: 123457, Opened: 1999, Units: -5, Price: 2.125, Mean: 2, Cost: null },
    ];
    await call("pdf.create", "/out/a.pdf", { pageNumbers: false, content: [{ table: { rows } }] });
    expect((await call("pdf.extractText", "/out/a.pdf")).text.split("\n")).toEqual([
      "code\torderId\tOpened\tUnits\tPrice\tMean\tCost",
      "10001\t123456\t2024\t12,000\t0.300\t33.33\t1,234.50",
      "10002\t123457\t1999\t-5\t2.125\t2.00",
    ]);
  });

  test("takes a table as bare rows, and says when a total has no column", async () => {
    const { call, run } = await desk();
    const content = [
      {
        table: [
          ["Region", "Sales per order"],
          ["North", 12000],
        ],
      },
      { table: { rows: [{ valueOf: "a", Units: 1 }, { Units: 2 }], total: { valueOf: "Total", units: 3 } } },
    ];
    expect((await run("pdf.create", "/tmp/a.pdf", { pageNumbers: false, content })).stderr).toContain(
      'total has "units"',
    );
    expect(squeezed((await call("pdf.extractText", "/tmp/a.pdf")).text)).toBe(
      "Region Sales per order North 12,000 valueOf Units a 1 2 Total",
    );
  });

  test("keeps a heading with what follows, and makes no blank page", async (context) => {
    needs(context, "pdftotext");
    const sections = Array.from({ length: 24 }, (_, index) => [
      { heading: `Part${index}` },
      index % 2
        ? { text: `body${index} ${PROSE.repeat(index % 7)}` }
        : { table: { headers: ["A"], rows: [[`body${index}`]] } },
    ]);
    const content = [
      { pageBreak: true },
      ...sections.flat(),
      { text: `End${"\n".repeat(30)}` },
      { pageBreak: true },
      { pageBreak: true },
      { text: "" },
    ];
    const words = wordsOf(await made({ pageSize: [300, 300], margin: 40, content }));
    const pageOf = (text) => words.find((word) => word.text === text).page;
    for (const index of sections.keys()) expect(pageOf(`Part${index}`)).toBe(pageOf(`body${index}`));
    const worded = new Set(words.filter(({ text }) => /[a-z]/.test(text)).map(({ page }) => page));
    expect(worded.size).toBe(words.at(-1).page);
  });

  test("sets Greek, Cyrillic, signs and CJK with no set-up", async (context) => {
    needs(context, "pdftotext");
    const lines = ["Ελληνικά Русский Łódź Việt", "€5 ₹6 ₽7 →≥ ✓½", "中文 日本語かな 한국어"];
    const bytes = await made({ pageNumbers: false, content: lines.map((text) => ({ text })) });
    expect(squeezed(poppler("pdftotext", bytes))).toBe(lines.join(" "));
  });

  test("uses the font that it is given", async (context) => {
    needs(context, "pdffonts");
    const font = readFileSync("node_modules/@expo-google-fonts/inter/300Light/Inter_300Light.ttf");
    const bytes = await made({ font: "/inbox/f.ttf", content: [{ text: "Light" }] }, { "/inbox/f.ttf": font });
    expect(poppler("pdffonts", bytes)).toMatch(/Inter-Light/);
  });

  test("turns a photo upright, and fits it to the page", async (context) => {
    needs(context, "pdfimages");
    const photo = await picture(3000, 1000).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const files = { "/inbox/a.jpg": photo, "/inbox/b.webp": await picture(96, 48).webp().toBuffer() };
    const bytes = await made({ content: [{ image: "/inbox/a.jpg" }, { image: "/inbox/b.webp", width: 144 }] }, files);
    expect(poppler("pdfimages", bytes, "-list")).toMatch(/1 +0 image +1000 +3000 .* 344 +344 .*\n.* 96 +48 .* 48 +48 /);
  });

  test("any content is laid out with no findings, and loses no word", async () => {
    const { call, findings } = await desk();
    const word = fc.stringMatching(/^[A-Za-z0-9]{1,9}$/);
    const text = fc
      .array(fc.oneof(word, fc.constantFrom("\n", "東京", "x".repeat(90))), { maxLength: 40, size: "max" })
      .map((words) => words.join(" "));
    const block = fc.oneof(
      fc.record({ text }),
      fc.record({ heading: text }),
      fc.record({ bullets: fc.array(text, { maxLength: 4 }) }),
      fc.record({
        table: fc.record({
          headers: fc.array(word, { maxLength: 3 }),
          rows: fc.array(fc.array(text, { maxLength: 3 }), { maxLength: 4 }),
        }),
      }),
      fc.constant({ pageBreak: true }),
    );
    const count = (text, letter) => text.split(letter).length;
    const property = fc.asyncProperty(fc.array(block, { maxLength: 8 }), async (blocks) => {
      await call("pdf.create", "/out/a.pdf", { pageSize: [420, 400], content: [{ text: "Start" }, ...blocks] });
      expect(await findings("/out/a.pdf")).toEqual([]);
      const { text: found } = await call("pdf.extractText", "/out/a.pdf");
      const given = blocks.flatMap((each: any) => [each.text, each.heading, each.bullets, each.table?.rows]).join();
      for (const letter of new Set(given.match(/\p{L}/gu))) {
        expect(count(found, letter)).toBeGreaterThanOrEqual(count(given, letter));
      }
    });
    await fc.assert(property, { seed: 5, endOnFailure: true, numRuns: 5 });
  });

  test.each([
    [{ content: [{ text: "Done ✅" }] }, /no font has the character "✅" \(U\+2705\)/],
    [{ content: [{ table: { header: ["a"], rows: [] } }] }, /no option "header"\. Did you mean "headers"/],
    [{ content: [{ paragraph: "a" }] }, /content\[0\] must be a block, .*\{ text \}/],
    [{ content: [{ chart: { type: "bar", data: {} } }] }, /content\[0\]\.chart has no option "data"\. It takes: type/],
    [{ content: [{ heading: "a", level: 4 }] }, /content\[0\]\.level must be 1 or 2 or 3, got 4/],
    [{ content: [{ table: { rows: Array(5001).fill(Array(10).fill(1)) } }] }, /at most 50000 table cells/],
    [{ content: [], margin: 400 }, /margin must be small enough/],
    [{ content: [{ table: { headers: ["Regoin"], rows: [{ Region: "a" }] } }] }, /Did you mean "Region"/],
    [{ content: [{ table: { rows: [Array(30).fill(123456)] } }] }, /30 columns is too wide.*split its columns/],
    [{ content: [{ image: "/inbox/a.txt" }] }, /a\.txt is not a PNG, JPEG/],
    [{ content: [{ image: "/inbox/none.png" }] }, /none\.png/],
    [{ content: [], font: "/inbox/a.txt" }, /a\.txt is not a TrueType or OpenType font/],
  ])("refuses bad spec %#", async (spec, message) => {
    const { call, fs } = await desk({ "/inbox/a.txt": "words" });
    await expect(call("pdf.create", "/out/a.pdf", spec)).rejects.toThrow(message);
    expect(await fs.exists("/out/a.pdf")).toBe(false);
  });
});

test("docx.create makes the same spec into a file that LibreOffice prints", async (context) => {
  needs(context, "soffice", "pdftotext", "pdfimages", "pdfinfo");
  const { call, fs } = await desk({ "/inbox/a.png": await picture(40, 40).png().toBuffer() });
  const content = [
    { heading: "Brief" },
    { text: "A <b> & \u0007Ω 中\nnext" },
    { bullets: ["One", "Two"], numbered: true },
    { bullets: ["Again"], numbered: true },
    { chart: CHART },
    { image: "/inbox/a.png" },
    { pageBreak: true },
    { heading: "Ledger", level: 2 },
    { table: LEDGER },
  ];
  await call("docx.create", "/out/a.docx", { title: "Brief", pageSize: "letter", landscape: true, content });
  const bytes = await printed(await fs.readBytes("/out/a.docx"), "docx");
  const pages = poppler("pdftotext", bytes, "-layout").split("\f").slice(0, -1).map(squeezed);
  expect(pages[0]).toMatch(
    new RegExp(`^Brief A <b> & Ω 中 next 1. One 2. Two 1. Again Units sold .* Alder Birch 1 ?/ ?${pages.length}$`),
  );
  for (const page of pages.slice(1)) expect(page).toMatch(/^(Ledger )?Item Notes Amount/);
  expect(pages.at(-1)).toContain("Total 933,339.00");
  expect(poppler("pdfimages", bytes, "-list").match(/^ +\d+ +\d+ image /gm)).toHaveLength(1);
  expect(poppler("pdfinfo", bytes)).toMatch(/792 x 612/);
  expect(await call("describe", "/out/a.docx")).toMatchObject({
    format: "docx",
    title: "Brief",
    headings: [{ level: 2, text: "Ledger" }],
    tables: 1,
    images: 1,
  });
  const { images } = await call("docx.extractImages", "/out/a.docx", "/tmp/images");
  const sizes = await Promise.all(
    images.map(async ({ path }) => (await sharp(await fs.readBytes(path)).metadata()).width),
  );
  expect(sizes).toContain(40);
  expect(images[0]).toMatchObject({ format: "png", vector: false });
});
