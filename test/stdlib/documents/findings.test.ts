import { PDFDocument } from "@cantoo/pdf-lib";
import { expect, test } from "vitest";
import { desk, drawn } from "./desk.js";

const INTER = "dist/fonts/Inter_400Regular.ttf";
const CFF = "test/fixtures/fonts/one-letter.otf";
const LINE = "Revenue rose in every region";
const bare = { lineBreak: false };

async function findingsIn(bytes) {
  return (await desk({ "/out/a.pdf": bytes })).findings("/out/a.pdf");
}

test.each([
  ["past the right edge", (doc) => doc.text(LINE, 500, 50, bare), /"Revenue rose.*" runs off the right of the page/],
  ["below the page", (doc) => doc.text("Top", 50, 50).text(LINE, 50, 900, bare), /runs off the bottom/],
  [
    "on top of other text",
    (doc) => doc.text(LINE, 50, 50).text("Costs fell", 52, 52),
    /"Costs fell" is printed over "Revenue/,
  ],
  ["run into the next cell", (doc) => doc.text("Northern territories", 50, 50).text("12,400", 130, 50), /printed over/],
  [
    "in a font without it",
    (doc) => doc.font(INTER).text("Tokyo 東京", 50, 50),
    /the font lacks some characters of "Tokyo/,
  ],
  [
    "in a CFF font without it",
    (doc) => doc.font(CFF).text("AA ABA", 50, 50),
    /the font lacks some characters of "AA A/,
  ],
  ["in Helvetica's Cyrillic", (doc) => doc.text("Москва total", 50, 50), /the font lacks/],
  ["in Helvetica's arrow", (doc) => doc.text("Q2 → Q3", 50, 50), /the font lacks/],
  [
    "under a black box",
    (doc) => doc.text(LINE, 50, 50).rect(48, 45, 51, 20).fill("black"),
    /7 characters are hidden by a box/,
  ],
  [
    "as black as its box",
    (doc) => doc.rect(45, 45, 300, 20).fill("black").text(LINE, 50, 50).text("Shown", 50, 90),
    /hidden by a box/,
  ],
  [
    "under a corrected figure",
    (doc) => doc.text("1,200", 50, 50).rect(45, 45, 60, 20).fill("white").fillColor("black").text("3,456", 50, 50),
    /4 characters are hidden by a white box/,
  ],
  [
    "under a box that is an annotation",
    (doc) => doc.text(LINE, 50, 50).annotate(48, 45, 51, 20, { Subtype: "Square", IC: [0, 0, 0] }),
    /hidden by a box/,
  ],
  ["missing from a page", (doc) => doc.text(LINE, 50, 50).addPage(), /page 2.*the page is blank/],
  [
    "only a page number",
    (doc) => doc.text(LINE, 50, 50).addPage().text("Page 1 of 1", 50, 50),
    /page 2.*nothing but a page number/,
  ],
])("finds text %s", async (_, paint, message) => {
  const findings = await findingsIn(await drawn(paint));
  expect(findings).toHaveLength(1);
  expect(`${findings[0].where}: ${findings[0].message}`).toMatch(message);
});

test.each([
  ["text that ends at the edge", (doc) => doc.text(LINE, 595 - doc.widthOfString(LINE), 830, bare)],
  ["text cut off by a frame", (doc) => doc.rect(40, 40, 500, 100).clip().text(LINE, 500, 50, bare)],
  ["lines set solid", (doc) => doc.text("gypsy jugglery", 50, 50).text("Lift the hill", 50, 61)],
  ["cells that touch", (doc) => doc.text("Northern", 50, 50).text("12,400", 50 + doc.widthOfString("Northern"), 50)],
  ["a shadow", (doc) => doc.fontSize(30).text(LINE, 51.5, 51.5).fillColor("red").text(LINE, 50, 50)],
  ["a pale watermark", (doc) => doc.text(LINE, 50, 70).fontSize(60).fillOpacity(0.2).text("DRAFT", 50, 50)],
  [
    "a slanted watermark",
    (doc) =>
      doc
        .text(LINE, 50, 70)
        .rotate(-20, { origin: [50, 70] })
        .fontSize(40)
        .text("DRAFT", 50, 60),
  ],
  ["text on a box", (doc) => doc.rect(45, 45, 300, 20).fill("black").fillColor("white").text(LINE, 50, 50)],
  ["a highlight", (doc) => doc.text(LINE, 50, 50).rect(45, 45, 300, 20).fillOpacity(0.4).fill("yellow")],
  ["a frame", (doc) => doc.text(LINE, 50, 50).rect(40, 40, 300, 30).rect(45, 45, 290, 20).fill("black", "even-odd")],
  ["a text layer", (doc) => doc.text(LINE, 50, 50).addContent("3 Tr").text("Costs fell", 50, 50)],
  ["letters that Helvetica has", (doc) => doc.text('‘Stop!’ said Zoë, "each € is 5 m² or 3º". ©2026', 50, 50)],
  ["letters that a CFF font has", (doc) => doc.font(CFF).text("AA A", 50, 50)],
  ["letters that the font has", (doc) => doc.font(INTER).text("Москва → Ω", 50, 50)],
  [
    "a page with only a drawing",
    (doc) => doc.text(LINE, 50, 50).addPage().moveTo(50, 50).lineTo(300, 60).lineWidth(0.25).stroke(),
  ],
  [
    "a drawing and a page number",
    (doc) => doc.text(LINE, 50, 50).addPage().circle(200, 200, 60).stroke().text("2", 290, 800),
  ],
])("passes %s", async (_, paint) => {
  expect(await findingsIn(await drawn(paint))).toEqual([]);
});

test("passes a page that has only form fields", async () => {
  const doc = await PDFDocument.create();
  const field = doc.getForm().createTextField("name");
  field.setText("Ada");
  field.addToPage(doc.addPage());
  expect(await findingsIn(await doc.save())).toEqual([]);
});

test("a file that is replaced is read afresh, and a copy is named by its own path", async () => {
  const { call, fs, findings } = await desk({ "/out/a.pdf": await drawn((doc) => doc.text("First", 50, 50)) });
  expect(await findings("/out/a.pdf")).toEqual([]);
  const second = await drawn((doc) => doc.text("Second", 590, 50, bare));
  for (const path of ["/out/a.pdf", "/out/b.pdf"]) {
    await fs.writeFile(path, second);
    expect(await findings(path)).toMatchObject([{ kind: "text-off-page" }]);
    expect(await call("pdf.extractText", path)).toMatchObject({ path, text: "Second" });
  }
});
