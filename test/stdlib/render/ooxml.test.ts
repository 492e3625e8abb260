import * as docx from "docx";
import ExcelJS from "exceljs";
import { render } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { withModule } from "../../support/module-calls.js";
import { BLUE, halves, pixels, RED, WHITE } from "../../support/pictures.js";
import { MAGENTA, plantPicture } from "../../support/planted.js";
import { unzipped, zipped } from "../../support/zipped.js";
import { deck, paragraph, wordFile } from "./documents.js";

/** `draw` gives a file's result, with the pixels of each page. */
async function withViewer(options = {}) {
  const { call, fs, verb } = await withModule(render({ sofficePath: "/nowhere/soffice" }), {}, options);
  const draw = async (bytes, drawing = {}) => {
    await fs.writeFile("/inbox/a.dat", new Uint8Array(await bytes));
    const result = await call("render", "/inbox/a.dat", "/tmp", { scale: 1, ...drawing });
    const seen = await Promise.all(result.pages.map(async ({ path }) => pixels(await fs.readBytes(path))));
    return { ...result, seen };
  };
  return { draw, fs, verb };
}

const solid = (colour) => ({ type: "pattern", pattern: "solid", fgColor: { argb: colour }, bgColor: { argb: colour } });
const rows = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1));

function workbook(build) {
  const book = new ExcelJS.Workbook();
  build(book);
  return book.xlsx.writeBuffer();
}

test("any one slide is drawn, though it is hidden", async () => {
  const { draw } = await withViewer();
  const { seen, format, totalPages, note } = await draw(deck(), { pages: [2, 1] });
  const [second, first] = seen;
  expect([format, totalPages, note, second.size]).toEqual(["office", 2, undefined, [720, 405]]);
  expect([second.at(150, 150), second.at(425, 280), second.at(440, 280)]).toEqual([RED, BLUE, WHITE]);
  expect([second.count(RED) > 144 * 144 + 1000, first.count(RED)]).toEqual([true, 0]);
});

test("each page of a Word file has its own size, and a changed file is laid out afresh", async () => {
  const { draw } = await withViewer();
  const page = (fill, orientation) => ({
    properties: { page: { size: { width: 4000, height: 6000, orientation } } },
    children: [paragraph({ text: "Words", shading: { fill } })],
  });
  const look = async (...sections) =>
    (await draw(wordFile(...sections), { pages: "all" })).seen.map(({ size, count }) => [size, count(RED) > 50]);
  expect(await look(page("FF0000", "portrait"), page("0000FF", "landscape"))).toEqual([
    [[200, 300], true],
    [[300, 200], false],
  ]);
  expect(await look(page("0000FF", "portrait"))).toEqual([[[200, 300], false]]);
});

test("a long Word file is laid out as far as it is looked at, and says when its length is an estimate", async () => {
  const { draw } = await withViewer();
  const page = (number) =>
    new docx.Paragraph({
      pageBreakBefore: number > 1,
      text: "Words",
      shading: { fill: number === 40 ? "FF0000" : "0000FF" },
    });
  const bytes = await wordFile({ children: rows(40, page) });
  const look = async (pages) => {
    const { totalPages, note, seen } = await draw(bytes, { pages, scale: 0.3 });
    return [totalPages, /estimate/.test(note), seen[0].count(RED) > 0];
  };
  expect(await look(2)).toEqual([40, true, false]);
  expect(await look(40)).toEqual([40, false, true]);
  await expect(look(41)).rejects.toThrow("its pages are 1 to 40");
});

test("a figure that is too wide for its column is never shown as a part of itself", async () => {
  const { draw, fs } = await withViewer();
  const picture = async (value) => {
    const build = (book) => Object.assign(book.addWorksheet("A").getCell("A1"), { value, numFmt: "#,##0.00" });
    return Buffer.from(await fs.readBytes((await draw(workbook(build))).pages[0].path));
  };
  const [wide, otherWide, narrow] = [await picture(123456789012), await picture(123456789555), await picture(12)];
  expect([wide.equals(otherWide), wide.equals(narrow)]).toEqual([true, false]);
});

test("text is as wide as in Calibri, and characters that no font has are named", async () => {
  const { draw } = await withViewer();
  const text = (words) => ({
    children: [paragraph({ text: words, font: "Calibri", size: 40, shading: { fill: "FF0000" } })],
  });
  const { seen, note } = await draw(wordFile(text("0".repeat(40)), text("Łódź Ωμέγα Жук")), { pages: "all" });
  const across = rows(595, (x) => rows(30, (y) => seen[0].at(x - 1, 70 + y).join()).includes(RED.join()));
  // Calibri's digits are 1,038 of its 2,048 units. Arial's would come to 445.
  expect(Math.abs(across.filter(Boolean).length - (40 * 20 * 1038) / 2048)).toBeLessThan(3);
  expect(note).toBeUndefined();
  expect((await draw(wordFile(text("a \u{1b170}")))).note).toMatch(/^No font here has characters such as \u{1b170},/u);
});

test("a workbook's pages cover its visible sheets, and any sheet can be asked for", async () => {
  const vision = { describe: async ({ bytes }) => `${(await pixels(bytes)).count(BLUE) > 500}` };
  const { draw, verb } = await withViewer({ vision });
  const bytes = await workbook((book) => {
    const long = book.addWorksheet("Long", { views: [{ state: "frozen", ySplit: 1 }] });
    long.addRows(rows(120, (row) => [row, "text"]));
    long.getCell("A1").fill = solid("FFFF0000");
    long.getCell("CV9000").value = "far away";
    book.addWorksheet("Q1 & Q2", { state: "hidden" }).getCell("B2").fill = solid("FF0000FF");
    book.addWorksheet("Empty");
  });
  const all = await draw(bytes, { pages: "all" });
  expect(all.pages.map(({ sheet, range }) => `${sheet}!${range}`)).toEqual([
    "Long!A1:W50",
    "Long!A51:W99",
    "Long!A100:W148",
    expect.stringMatching(/^Long!C.89\d\d:CW9001$/),
    "Empty!A1",
  ]);
  expect(all.sheets).toEqual([
    { name: "Long", firstPage: 1, pages: 4 },
    { name: "Empty", firstPage: 5, pages: 1 },
  ]);
  expect(all.seen.map(({ count }) => count(RED) > 300)).toEqual([true, true, true, false, false]);
  expect((await draw(bytes, { sheet: "q1 & q2" })).pages[0].path).toBe("/tmp/a-Q1 & Q2-p1.png");
  const view = (input) => verb("view_image", { path: "/inbox/a.dat", prompt: "Blue?", ...input });
  expect((await view({ sheet: "Q1 & Q2" })).data).toBe("true");
  expect((await view({ page: 2 })).data).toBe('false\n\n[Page 2 of 5: sheet "Long", A51:W99.]');
  expect((await view({ sheet: "Lnog" })).message).toContain('Its sheets: "Long", "Q1 & Q2", "Empty"');
  await expect(draw(deck(), { sheet: 1 })).rejects.toThrow("Leave out sheet");
});

test("a picture is not cut in two, and formulas that were saved with no value are calculated", async () => {
  const { draw } = await withViewer();
  const buffer = await (await halves()).png().toBuffer();
  const { seen } = await draw(
    workbook((book) => {
      const sheet = book.addWorksheet("A");
      sheet.addRows(rows(150, (row) => [row, { formula: `A${row}*2` }]));
      sheet.addImage(book.addImage({ buffer, extension: "png" }), {
        tl: { col: 3, row: 45 },
        ext: { width: 300, height: 300 },
      });
      const rule = { type: "cellIs", operator: "equal", formulae: [4], style: { fill: solid("FFFF00FF") } };
      sheet.addConditionalFormatting({ ref: "B1:B150", rules: [rule] });
    }),
    { pages: "all", scale: 4 / 3 },
  );
  expect(seen.map(({ count }) => Math.round(count(RED) / (15 * 300)))).toEqual([0, 10, 0]);
  expect(seen.map(({ count }) => count(MAGENTA) > 500)).toEqual([true, false, false]);
});

test("a page deep in a large sheet has its own rows, ranked among all the others", async () => {
  const { draw } = await withViewer();
  const bytes = await workbook((book) => {
    const sheet = book.addWorksheet("A");
    sheet.addRows(rows(3000, (row) => [row, 1, 2, 3, 4]));
    sheet.getCell("B1520").fill = solid("FF0000FF");
    const rule = { type: "top10", rank: 1, style: { fill: solid("FFFF0000") } };
    sheet.addConditionalFormatting({ ref: "A1:A3000", rules: [rule] });
  });
  const { seen, totalPages } = await draw(bytes, { pages: [31, 60, 1] });
  expect([totalPages, ...seen.map(({ count }) => [count(BLUE) > 300, count(RED) > 300])]).toEqual([
    60,
    [true, false],
    [false, true],
    [false, false],
  ]);
});

test("nothing that a file links to is fetched or drawn", async () => {
  const { draw } = await withViewer();
  const { path, url, requests, bytes: data } = await plantPicture();
  const image = new docx.ImageRun({ type: "png", data, transformation: { width: 60, height: 60 } });
  const files = await Promise.all([
    wordFile({ children: [new docx.Paragraph({ children: [image] })] }),
    deck(),
    workbook((book) => book.addWorksheet("A").addImage(book.addImage({ buffer: data, extension: "png" }), "B2:D9")),
  ]);
  const links = [url, `file://${path}`, path];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"><style>@import url(${url}); rect { fill: blue }</style>
    <rect width="60" height="60"/>${links.map((link) => `<image width="30" height="30" href="${link}"/>`).join("")}</svg>`;
  const changed = (file, change) =>
    zipped(
      Object.fromEntries(Object.entries(unzipped(new Uint8Array(file))).map(([name, part]) => change(name, part))),
    );
  const linking = (link) => (name, part) => [
    name,
    typeof part === "string"
      ? part.replace(/Target="[^"]*\.png"/g, `Target="${link}" TargetMode="External"`).replace("r:embed", "r:link")
      : part,
  ];
  const withSvg = (name, part) =>
    name.endsWith(".png") ? [name.replace(/png$/, "svg"), svg] : [name, part.replaceAll?.('.png"', '.svg"') ?? part];
  for (const file of files) {
    for (const change of [...links.map(linking), withSvg]) {
      const page = (await draw(changed(file, change), { pages: "all", scale: 0.5 })).seen.at(-1);
      expect([page.count(MAGENTA), page.count(BLUE) > 100, requests]).toEqual([0, change === withSvg, []]);
    }
  }
});

test("a damaged file is refused, a damaged slide is noted, and the next file is drawn", async () => {
  const { draw } = await withViewer();
  const word = unzipped(await wordFile({ children: [paragraph("Words")] }));
  await expect(draw(zipped({ ...word, "word/document.xml": "<w:document" }))).rejects.toThrow(
    "/inbox/a.dat is damaged",
  );
  const slides = zipped({ ...unzipped(await deck()), "ppt/slides/slide1.xml": "<p:sld" });
  const { note, seen } = await draw(slides, { pages: "all" });
  expect([note, seen[1].at(150, 150)]).toEqual([expect.stringMatching(/^Page 1 is not drawn whole: [^\n]*\.$/), RED]);
});
