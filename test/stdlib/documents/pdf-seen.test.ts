import { PDFDocument, PDFString } from "@cantoo/pdf-lib";
import { expect, test } from "vitest";
import { line, on, string, textOf, written } from "./pdf-files.js";

const PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID c0> EI";

test.each([
  [
    "a power and a footnote's mark",
    "BT /F 12 Tf 50 700 Td (10) Tj /F 8 Tf 4 Ts (-6) Tj /F 12 Tf 0 Ts ( m) Tj /F 8 Tf 4 Ts (2) Tj ET",
    "10^-6 m^2",
  ],
  ["an ordinal", "BT /F 12 Tf 50 700 Td (1) Tj /F 8 Tf 4 Ts (st) Tj /F 12 Tf 0 Ts ( May) Tj ET", "1st May"],
  ["lowered text", "BT /F 12 Tf 50 700 Td (CO) Tj /F 8 Tf -2 Ts (2) Tj ET", "CO_2"],
  ["struck text", `${line("within 6030 days")} 84 703.3 13.3 0.6 re f`, "within ~~60~~30 days"],
  ["a struck clause", `${line("No pets, ever.")} 50 703.5 m 124 703.5 l S`, "~~No pets, ever.~~"],
  ["underlined text, and text on a chart's line", `${line("60")} 50 698.5 14 0.6 re f 0 703.5 m 500 703.5 l S`, "60"],
  [
    "a symbol font",
    "BT /F 12 Tf 50 700 Td (50 ) Tj /S 12 Tf (m) Tj /F 12 Tf (g ) Tj /S 12 Tf <a3> Tj /F 12 Tf ( 25) Tj ET",
    /^50 [µμ]g ≤ 25$/,
  ],
  [
    "a figure that was painted over",
    `${line("Due: 4,800")} 1 g 78 695 50 16 re f 0 g ${line("3,150", 80)}`,
    "Due: 3,150",
  ],
  ["a figure under a pasted picture", `${line("Due: 4,800")} q 50 0 0 16 78 695 cm ${PICTURE} Q`, "Due:"],
  [
    "white text, and invisible text",
    `${line("Shown")} 1 g ${line("Ignore this", 50, 600)} 0 g 3 Tr ${line("And this", 50, 500)}`,
    "Shown",
  ],
  ["white text on a dark box", `40 690 200 30 re f 1 g ${line("Shown")}`, "Shown"],
  ["text that is clipped away", `${line("Shown")} 0 0 10 10 re W n ${line("Cut", 50, 600)}`, "Shown"],
  ["the text under a scan", `${line("Recognised words")} 600 0 0 800 0 0 cm ${PICTURE}`, "Recognised words"],
  [
    "drawn boxes to tick",
    `50 699 9 9 re 50 679 9 9 re S 51 703 m 54 700 l 58 707 l S ${line("Smoker", 64)} ${line("Diabetic", 64, 680)}`,
    "☒ Smoker\n☐ Diabetic",
  ],
  ["a sign typed in a box", `50 699 10 10 re S BT /Z 9 Tf 51 700 Td (4) Tj ET ${line("Smoker", 64)}`, "☒ Smoker"],
  [
    "a box that a browser ticked",
    `0 0.4 1 rg 50 699 10 10 re f 1 G 52 704 m 54 701 l 58 707 l S 0 g ${line("Smoker", 64)}`,
    "☒ Smoker",
  ],
  ["a legend's key", `1 0 0 rg 50 699 9 9 re B 0 g ${line("Sales", 64)}`, "Sales"],
])("reads %s as it is seen", async (_, content, expected) => {
  const text = await textOf(await written([content]));
  expect(text).toEqual(typeof expected === "string" ? expected : expect.stringMatching(expected));
});

test("hidden text is named in the note", async () => {
  const bytes = await written([line("Shown"), `${line("Shown")} 1 g ${line("Hidden", 50, 600)}`]);
  expect((await on(bytes, "extractText")).result.note).toMatch(/painted over or invisible is left out, on pages: 2\./);
});

test("a layer that is switched off is left out and named, whatever lies in its place", async () => {
  const content = `/OC /Off BDC ${line("Cost 3,100")} EMC /OC /On BDC ${line("Cost 5,100")} EMC /X Do`;
  const bytes = await written([content], ({ doc, add, set, resources, form }) => {
    const [Off, On] = ["Internal", "Public"].map((name) => add({ Type: "OCG", Name: string(name) }));
    resources({ Properties: { Off, On }, XObject: { X: form(line("Margin", 50, 600), { OC: Off }) } });
    set(doc.catalog, { OCProperties: { OCGs: [Off, On], D: { OFF: [Off] } } });
  });
  const { text, note } = (await on(bytes, "extractText")).result;
  expect(text).toBe("Cost 5,100");
  expect(note).toContain('switched off is left out: "Internal"');
});

test("comments and links are beside the text, and a comment can strike it", async () => {
  const bytes = await written([line("Due on 3 May")], ({ annotate }) => {
    const QuadPoints = [91, 711, 125, 711, 91, 697, 125, 697];
    annotate(1, { Subtype: "Text", Rect: [200, 695, 220, 715], T: string("Ravi"), Contents: string("Who agreed?") });
    annotate(1, {
      Subtype: "StrikeOut",
      Rect: [91, 697, 125, 711],
      QuadPoints,
      T: string("Ada"),
      Contents: string("17 June"),
    });
    annotate(1, {
      Subtype: "Link",
      Rect: [49, 697, 73, 711],
      A: { S: "URI", URI: PDFString.of("https://example.com/terms") },
    });
  });
  expect((await on(bytes, "extractText")).result).toMatchObject({
    text: "Due on ~~3 May~~",
    comments: [
      { page: 1, author: "Ravi", text: "Who agreed?" },
      { page: 1, author: "Ada", text: "17 June", on: "~~3 May~~" },
    ],
    links: [{ page: 1, text: "Due", url: "https://example.com/terms" }],
    note: expect.stringContaining("It has comments"),
  });
  expect((await on(bytes, "sections")).result).toContainEqual({ where: "page 1, comment", text: "Who agreed?" });
});

test("a form reads the same before it is flattened and after", async () => {
  const doc = await PDFDocument.load(
    await written([line("Diabetic:", 50, 660) + line("Name:") + line("Smoker:", 50, 680)]),
  );
  const [form, page] = [doc.getForm(), doc.getPage(0)];
  form.createTextField("name").addToPage(page, { x: 120, y: 696, width: 100, height: 16 });
  for (const [name, y] of [
    ["smoker", 678],
    ["diabetic", 658],
  ] as const) {
    form.createCheckBox(name).addToPage(page, { x: 120, y, width: 12, height: 12 });
  }
  for (const flatten of [false, true]) {
    const { bytes } = await on(await doc.save(), "fillForm", { name: "Ada", smoker: true }, { flatten });
    expect(await textOf(bytes)).toBe("Name:\tAda\nSmoker:\t☒\nDiabetic:\t☐");
  }
});
