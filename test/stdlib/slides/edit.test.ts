import { execFileSync } from "node:child_process";
import ExcelJS from "exceljs";
import fc from "fast-check";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { copyPart } from "../../../stdlib/formats/opc/copy-part.js";
import { parseXml } from "../../../stdlib/formats/xml/parse.js";
import { needs } from "../../support/programs.js";
import { schemaErrors } from "../../support/schema.js";
import { printed } from "../render/office.js";
import { addTo, altered, attach, box, create, edit, open, partsWith, read, replaceText, run } from "./in-memory.js";

const picture = (width, height, background) =>
  sharp({ create: { width, height, channels: 3, background } })
    .png()
    .toBuffer();
const files = { "/wide.png": await picture(400, 200, "red"), "/tall.png": await picture(100, 200, "blue") };
const chart = {
  type: "bar",
  labels: ["Acme", "Rest"],
  series: [
    { name: "Acme sales", values: [4, 6] },
    { name: "Costs", values: [1, 2] },
  ],
};
const table = [
  ["Region", "Units"],
  ["North", 1200],
  ["South", 300],
  ["Total", 1500],
];
const DECK = await create(
  [
    { title: "Text", bullets: ["One", "  Two"], notes: "Thank Acme" },
    { title: "Chart", chart, notes: "Secret" },
    { title: "Table", table },
    { title: "Picture", image: "/wide.png" },
  ],
  { title: "For Acme", footer: "Acme only", files },
);

const edited = async (operations, bytes = DECK) => (await edit(bytes, operations, files)).bytes;
const titles = (bytes) => read("extract", bytes).map(({ title }) => title);
const chartOf = (bytes, slide = 3) => open(bytes).parts[slide - 1].related("chart");
const values = (root, name, attribute = "val") => root.descendants(name).map(({ attributes }) => attributes[attribute]);

async function workbookRows(part) {
  const [sheet] = (await new ExcelJS.Workbook().xlsx.load(part.related("package").bytes())).worksheets;
  return sheet
    .getSheetValues()
    .slice(1)
    .map((row) => Array.from(row.slice(1)));
}

describe("slides", () => {
  test("numbers mean the deck as it was found, and `to` the result", async () => {
    const { bytes, result } = await edit(DECK, [
      { op: "remove", slide: 2 },
      { op: "move", slide: 3, to: 1 },
      { op: "duplicate", slide: 4, as: "copy" },
      { op: "setText", slide: "copy", shape: "title", text: "Copy" },
      { op: "add", title: "Last", bullets: ["x"] },
      { op: "add", title: "In its place", after: 2 },
    ]);
    expect(titles(bytes)).toEqual(["Chart", "For Acme", "In its place", "Table", "Copy", "Picture", "Last"]);
    expect(result.changes).toContain("slide 5 is a copy of slide 4");
    expect(read("extract", bytes)[6].body).toEqual(["x", "Acme only"]);
  });

  test("any moves put each slide where it was sent, and keep the rest in order", async () => {
    const places = fc.shuffledSubarray([1, 2, 3, 4, 5], { minLength: 5 });
    for (const [from, to, count] of fc.sample(fc.tuple(places, places, fc.integer({ min: 1, max: 4 })), {
      numRuns: 12,
      seed: 3,
    })) {
      const moves = from.slice(0, count).map((slide, at) => ({ op: "move", slide, to: to[at] }));
      const order = titles(await edited(moves)).map((title) => titles(DECK).indexOf(title) + 1);
      for (const move of moves) expect(order[move.to - 1]).toBe(move.slide);
      expect(order.filter((slide) => from.indexOf(slide) >= count)).toEqual(from.slice(count).sort());
    }
  });

  test("a removed slide leaves no part, link, section entry or title behind", async () => {
    const linked = altered(DECK, ({ parts, file: { main, root } }) => {
      addTo(
        parts[1],
        box(`<a:p>${run("See", "", `<a:hlinkClick r:id="${parts[1].link("slide", parts[2]).id}"/>`)}</a:p>`),
      );
      const section = (name, ids) =>
        `<p14:section name="${name}"><p14:sldIdLst>${ids.map((id) => `<p14:sldId id="${id}"/>`).join("")}</p14:sldIdLst></p14:section>`;
      main.xml.add(
        parseXml(
          `<p:extLst><p:ext uri="s"><p14:sectionLst>${section("A", [256, 257])}${section("Secret", [258])}${section("C", [259, 260])}</p14:sectionLst></p:ext></p:extLst>`,
        ),
      );
      const shows = [2, 3].map((at) => `<p:sld r:id="${main.link("slide", parts[at]).id}"/>`).join("");
      main.xml.add(
        parseXml(
          `<p:custShowLst><p:custShow name="Short" id="0"><p:sldLst>${shows}</p:sldLst></p:custShow></p:custShowLst>`,
        ),
      );
      root.add(
        "extended-properties",
        parseXml(
          "<ep:Properties><ep:Slides>5</ep:Slides><ep:TitlesOfParts><vt:lpstr>Secret</vt:lpstr></ep:TitlesOfParts></ep:Properties>",
        ),
      );
    });
    const bytes = await edited(
      [
        { op: "remove", slide: 3 },
        { op: "move", slide: 5, to: 2 },
        { op: "add", title: "New" },
      ],
      linked,
    );
    const { file } = open(bytes);
    expect(["Secret", "Costs", "slide3.xml", "hlinkClick"].flatMap((text) => partsWith(bytes, text))).toEqual([]);
    expect(file.main.xml.descendants("p14:section").map((each) => values(each, "p14:sldId", "id").join())).toEqual([
      "256,260,257",
      "259,261",
    ]);
    expect(file.main.xml.descendants("p:sld")).toHaveLength(1);
  });

  test("a duplicate's chart and notes are its own, and the original keeps its bytes", async () => {
    const bytes = await edited([
      { op: "duplicate", slide: 3, as: "copy" },
      { op: "chartData", slide: "copy", series: [{ name: "New", values: [7, 8] }] },
      { op: "setNotes", slide: "copy", text: "Other" },
    ]);
    expect(read("extract", bytes)[3]).toMatchObject({ body: ["New: Acme = 7; Rest = 8", "Acme only"], notes: "Other" });
    const after = open(bytes).file;
    const changed = open(DECK).file.parts.filter((part) => Buffer.compare(part.bytes(), after.part(part.name).bytes()));
    expect(changed.map(({ name }) => name).sort()).toEqual([
      "[Content_Types].xml",
      "ppt/_rels/presentation.xml.rels",
      "ppt/presentation.xml",
    ]);
  });
});

describe("text and pictures", () => {
  test("words that stay keep their looks, and new ones take those of the old", async () => {
    const mixed = altered(DECK, ({ parts }) =>
      addTo(parts[0], box(`<a:p><a:pPr algn="r"/>${run("Revenue: ", 'i="1"')}${run("$5M", 'b="1"')}</a:p>`)),
    );
    const { paragraphs } = open(
      await edited([{ op: "setText", slide: 1, shape: "Box", text: "Revenue: $6M\nMore" }], mixed),
    ).slide(1).shapes[1].body;
    expect(paragraphs.map(({ align, runs }) => [align, ...runs.map(({ text, bold }) => `${text} ${bold}`)])).toEqual([
      ["r", "Revenue:  false", "$6M true"],
      ["r", "More false"],
    ]);
  });

  test("a list has levels, shrinks to fit, and can go in a placeholder that only the layout has", async () => {
    const text = ["A", "  B", "    C", ...Array(12).fill("D")];
    const bytes = await edited([
      { op: "setText", slide: 2, shape: "body", text },
      { op: "setText", slide: 1, shape: "subtitle", text: "Q3" },
    ]);
    expect(read("outline", bytes)).toContain("For Acme\nQ3\n\n## Slide 2: Text\n- A\n  - B\n    - C\n- D");
    expect(read("check", bytes)).toEqual([]);
  });

  test("a picture is fitted or cropped, never stretched, and the old one is gone", async () => {
    const swapped = async (fit) => open(await edited([{ op: "setPicture", slide: 5, image: "/tall.png", fit }]));
    const [old, whole, cropped] = [open(DECK), await swapped(undefined), await swapped("cover")];
    const [was, fitted, filled] = [old, whole, cropped].map((deck) => deck.slide(5).shapes[1]);
    expect([fitted.frame.height, fitted.frame.width]).toEqual([was.frame.height, was.frame.height / 2]);
    expect([filled.frame, values(filled.element, "a:srcRect", "t")]).toEqual([was.frame, ["37500"]]);
    expect(whole.file.parts.filter(({ name }) => name.includes("media"))).toHaveLength(1);
  });

  test("a removed shape takes its parts and its animation with it", async () => {
    const effect = (id) =>
      `<p:par><p:cTn><p:childTnLst><p:set><p:spTgt spid="${id}"/></p:set></p:childTnLst></p:cTn></p:par>`;
    const timing = `<p:timing><p:tnLst><p:seq><p:cTn><p:childTnLst>${effect(2)}${effect(3)}</p:childTnLst></p:cTn></p:seq></p:tnLst><p:bldLst><p:bldGraphic spid="3"/></p:bldLst></p:timing>`;
    const bytes = await edited(
      [{ op: "removeShape", slide: 3, shape: "chart" }],
      altered(DECK, ({ parts }) => parts[2].xml.add(parseXml(timing))),
    );
    expect(["Costs", "bldLst"].flatMap((text) => partsWith(bytes, text))).toEqual([]);
    expect(values(open(bytes).parts[2].xml, "p:spTgt", "spid")).toEqual(["2"]);
  });
});

describe("tables", () => {
  const rowsAfter = async (operations, bytes = DECK) =>
    read(
      "extract",
      await edited(
        operations.map((each) => ({ slide: 4, ...each })),
        bytes,
      ),
    )[3].tables[0].map((row) => row.join("|"));

  test("cells are found by their words, and rows go above the total", async () => {
    const operations = [
      { op: "setCell", row: "North", column: "Units", text: 4500 },
      { op: "insertRows", rows: [["East", "7"]] },
      { op: "deleteRows", at: "South" },
    ];
    expect(await rowsAfter(operations)).toEqual(["Region|Units", "North|4,500", "East|7", "Total|1,500"]);
  });

  test("a table takes other rows and columns in its own width, and only a total looks like one", async () => {
    for (const [last, bold] of [
      ["Total", true],
      ["West", false],
    ]) {
      const rows = [["R", "Q2", "Q3"], ...["a", "b", "c", last].map((name) => [name, 1, 2])];
      const { table: now, frame } = open(await edited([{ op: "setTable", slide: 4, rows }])).slide(4).shapes[1];
      expect(now.rows.map(({ cells }) => cells[2].body.paragraphs[0].runs[0].bold)).toEqual([
        true,
        false,
        false,
        false,
        bold,
      ]);
      expect(now.widths.reduce((sum, width) => sum + width)).toBeCloseTo(frame.width);
    }
    expect(await rowsAfter([{ op: "setTable", rows: [["A"], ["b"]] }])).toEqual(["A", "b"]);
  });

  test("a merged cell grows and shrinks with its rows", async () => {
    const merged = altered(DECK, ({ parts }) => {
      const cells = parts[3].xml.descendants("a:tc");
      cells[2].set({ rowSpan: 2 });
      cells[4].set({ vMerge: 1 });
    });
    const operations = [
      { op: "insertRows", at: 3, rows: [[null, "x"]] },
      { op: "deleteRows", at: 2 },
    ];
    expect(await rowsAfter(operations, merged)).toEqual(["Region|Units", "North|x", "|300", "Total|1,500"]);
    await expect(rowsAfter([{ op: "setCell", row: 3, column: 1, text: "x" }], merged)).rejects.toThrow(
      "under a merged cell",
    );
  });
});

describe("charts", () => {
  test("the chart and its workbook change together, and a series keeps its looks by its name", async () => {
    const series = [
      { name: "Costs", values: [400, null, 2.5] },
      { name: "=A1", values: [1, 2, 3] },
      { name: "Tax", values: [-50, 5, 6] },
    ];
    const bytes = await edited([{ op: "chartData", slide: 3, title: "Now", labels: ["Q1", "Q2", "Q3"], series }]);
    const part = chartOf(bytes);
    expect(read("extract", bytes)[2].body.slice(0, 2)).toEqual(["Now", "Costs: Q1 = 400; Q3 = 2.5"]);
    expect(await workbookRows(part)).toEqual([
      [undefined, "Costs", "=A1", "Tax"],
      ["Q1", 400, 1, -50],
      ["Q2", undefined, 2, 5],
      ["Q3", 2.5, 3, 6],
    ]);
    expect(part.xml.descendants("c:ser").map((each) => values(each, "a:schemeClr")[0])).toEqual([
      "accent2",
      "accent1",
      "accent3",
    ]);
    expect(part.xml.descendants("c:min", "c:majorUnit")).toEqual([]);
    expect(partsWith(bytes, "Acme sales")).toEqual([]);
  });

  test("dates stay dates on an axis of dates, and other labels take it off", async () => {
    const dated = altered(DECK, ({ parts }) =>
      Object.assign(parts[2].related("chart").xml.descendants("c:catAx")[0], { name: "c:dateAx" }),
    );
    const withLabels = async (labels) =>
      edited([{ op: "chartData", slide: 3, labels, series: [{ values: [1, 2] }] }], dated);
    const [days, groups] = [
      await withLabels(["2024-03-15", "2024-04-15"]),
      await withLabels([
        [2024, "H1"],
        [2024, "H2"],
      ]),
    ];
    expect((await workbookRows(chartOf(days)))[1]).toEqual([new Date("2024-03-15"), 1]);
    expect(read("extract", groups)[2].body[0]).toBe("Acme sales: 2024 / H1 = 1; 2024 / H2 = 2");
    expect([days, groups].map((bytes) => chartOf(bytes).xml.descendants("c:dateAx").length)).toEqual([1, 0]);
  });

  test("a waterfall's last bar is still its total", async () => {
    const level = '<cx:lvl ptCount="2"><cx:pt idx="0">1</cx:pt><cx:pt idx="1">1</cx:pt></cx:lvl>';
    const series =
      '<cx:series layoutId="waterfall"><cx:dataId val="0"/><cx:layoutPr><cx:subtotals><cx:idx val="1"/></cx:subtotals></cx:layoutPr></cx:series>';
    const waterfall = altered(DECK, ({ parts }) =>
      parts[2]
        .related("chart")
        .replace(
          parseXml(
            `<cx:chartSpace><cx:chartData><cx:data id="0"><cx:numDim type="val">${level}</cx:numDim></cx:data></cx:chartData><cx:chart>${series}</cx:chart></cx:chartSpace>`,
          ),
        ),
    );
    const bytes = await edited(
      [{ op: "chartData", slide: 3, labels: ["a", "b", "End"], series: [{ name: "Cash", values: [5, -1, 4] }] }],
      waterfall,
    );
    expect(read("extract", bytes)[2].body[0]).toBe("Cash: a = 5; b = -1; End = 4");
    expect(values(chartOf(bytes).xml, "cx:idx")).toEqual(["2"]);
  });
});

describe("replaceText", () => {
  test("an old name is left nowhere", async () => {
    const named = altered(DECK, ({ parts, file }) => {
      addTo(
        parts[0].related("slideLayout").related("slideMaster"),
        box(`<a:p>${run("Ac")}${run("me Ltd")}</a:p>`, 'name="Acme logo" descr="Acme"'),
      );
      attach(parts[1], "comments", "ppt/c.xml", "<p:cmLst><p:cm><p:text>Ask Acme</p:text></p:cm></p:cmLst>");
      file.root.add("extended-properties", parseXml("<ep:Properties><ep:Company>Acme</ep:Company></ep:Properties>"));
      attach(file.root, "thumbnail", "docProps/thumbnail.xml", "<picture>Acme</picture>");
    });
    const { bytes, warnings } = replaceText(named, { Acme: "R&D" });
    expect([...partsWith(bytes, "Acme"), ...partsWith(bytes, "me Ltd"), ...warnings]).toEqual([]);
    expect((await workbookRows(chartOf(bytes))).slice(0, 2)).toEqual([
      [undefined, "R&D sales", "Costs"],
      ["R&D", 4, 1],
    ]);
  });

  test("years that are labels change, and values don't", async () => {
    const years = await edited([
      { op: "chartData", slide: 3, labels: [2023, 2024], series: [{ name: "S", values: [2024, 1] }] },
    ]);
    const { bytes } = replaceText(years, { 2023: 2024, 2024: 2025 });
    expect(read("extract", bytes)[2].body[0]).toBe("S: 2024 = 2024; 2025 = 1");
    expect((await workbookRows(chartOf(bytes))).slice(1)).toEqual([
      [2024, 2024],
      [2025, 1],
    ]);
  });

  test("an address changes if it is the link's text or is asked for, and is otherwise reported", () => {
    const linked = altered(DECK, ({ parts: [slide] }) => {
      const link = (text, url) =>
        `<a:p>${run(text, "", `<a:hlinkClick r:id="${slide.link("hyperlink", url).id}"/>`)}</a:p>`;
      addTo(slide, box(link("Acme.example", "https://Acme.example/") + link("Files", "https://files.example/Acme")));
    });
    const urls = ({ bytes }) => read("extract", bytes)[0].links.map(({ url }) => url);
    const usual = replaceText(linked, { Acme: "Birch" });
    expect([urls(usual), usual.warnings]).toEqual([
      ["https://Birch.example/", "https://files.example/Acme"],
      [expect.stringContaining("links: true")],
    ]);
    expect(urls(replaceText(linked, { Acme: "Birch" }, { links: true }))[1]).toBe("https://files.example/Birch");
  });
});

describe("templates", () => {
  /** A 4:3 deck whose layouts have no types, as people's own don't, and one with two places for content. */
  const company = altered(DECK, ({ file, parts }) => {
    file.main.xml.child("p:sldSz").set({ cx: 9144000 });
    const master = parts[0].related("slideLayout").related("slideMaster");
    for (const { xml } of [master, ...master.allRelated("slideLayout"), ...parts]) {
      xml.set({ type: undefined });
      for (const each of xml.descendants("a:off", "a:ext", "a:gridCol"))
        for (const name of ["x", "cx", "w"])
          each.set({ [name]: each.attributes[name] && Math.round(each.attributes[name] * 0.75) });
    }
    const half = (name, idx, x) =>
      `<p:sp><p:nvSpPr><p:cNvPr id="${idx}" name="${name}"/><p:cNvSpPr/><p:nvPr><p:ph idx="${idx}"/></p:nvPr></p:nvSpPr><p:spPr><a:xfrm><a:off x="${x}" y="1600200"/><a:ext cx="3810000" cy="4445000"/></a:xfrm></p:spPr></p:sp>`;
    const two = copyPart(parts[3].related("slideLayout"), ({ part }) => part);
    two.xml.child("p:cSld").set({ name: "Two" });
    for (const shape of [half("Left", 21, 508000), half("Right", 22, 4826000)]) addTo(two, shape);
    master.xml
      .child("p:sldLayoutIdLst")
      .add(parseXml(`<p:sldLayoutId id="2147483700" r:id="${master.link("slideLayout", two).id}"/>`));
  });
  const slides = [
    { title: "Part" },
    { title: "Points", bullets: ["a"] },
    { title: "Figures", table },
    {
      title: "Both",
      layout: "two",
      bullets: ["a"],
      chart: { ...chart, labels: ["a", "b"], series: [{ name: "Units", values: [1, 2] }] },
    },
    { title: "Named", layout: "Two", placeholders: { Right: ["r"], Left: "l" } },
  ];

  test("its layouts are chosen and filled, and its slides are gone", async () => {
    const bytes = await create(slides, { template: company });
    const { contents, layouts } = read("describe", bytes);
    expect(layouts.at(-1)).toEqual({ name: "Two", placeholders: ["title", "Left", "Right"] });
    expect(contents.map(({ layout }) => layout)).toEqual([
      "Title Slide",
      "Section Header",
      "Title and Content",
      "Title Only",
      "Two",
      "Two",
    ]);
    expect(contents[4].shapes).toMatchObject([
      { kind: "title" },
      { name: "Left", text: "a" },
      { kind: "chart", type: "bar", series: ["Units"] },
      { kind: "footer", text: "Acme only" },
    ]);
    expect(open(bytes).slide(5).shapes[2].frame).toEqual({ x: 380, y: 126, width: 300, height: 350 });
    expect([...read("check", bytes), ...partsWith(bytes, "Secret"), ...partsWith(bytes, "For Acme")]).toEqual([]);
  });

  test("looks that are only on a master's prompts are followed, and figures take its light text", async () => {
    const exported = altered(company, ({ parts }) => {
      const { xml } = parts[0].related("slideLayout").related("slideMaster");
      xml.removeAll("p:txStyles");
      for (const looks of xml.descendants("a:rPr"))
        looks.set({ sz: 2000 }).add(parseXml('<a:solidFill><a:srgbClr val="ffffff"/></a:solidFill>'));
    });
    const [title, figure] = open(await create([slides[2]], { template: exported })).slide(2).shapes;
    const paragraphs = [title.body.paragraphs[0], figure.table.rows[1].cells[0].body.paragraphs[0]];
    expect([paragraphs[0].runs[0].size, ...paragraphs.map(({ fill }) => fill.children[0].attributes.val)]).toEqual([
      20,
      "ffffff",
      "ffffff",
    ]);
  });

  test("every operation gives a deck that fits the schema, and that LibreOffice shows", async (context) => {
    needs(context, "soffice", "pdftotext");
    const bytes = await edited(
      [
        { op: "replace", find: "Acme", with: "Birch" },
        ...slides.map((slide) => ({ op: "add", ...slide })),
        { op: "duplicate", slide: 3, to: 1 },
        { op: "move", slide: 4, after: 0 },
        { op: "remove", slide: 1 },
        { op: "setHidden", slide: 5 },
        { op: "setText", slide: 2, shape: "body", text: ["Fresh", "    Deep"] },
        { op: "setNotes", slide: 4, text: "Said" },
        { op: "setTable", slide: 4, rows: [["H1", "H2", "H3"], ["r1"], ["r2"], ["r3"], ["r4"]] },
        { op: "insertRows", slide: 4, at: 2, rows: [["r0"]] },
        { op: "deleteRows", slide: 4, at: "r3" },
        { op: "setCell", slide: 4, row: 2, column: 3, text: "Cell" },
        { op: "setPicture", slide: 5, image: "/tall.png" },
        { op: "removeShape", slide: 2, shape: "footer" },
        {
          op: "chartData",
          slide: 3,
          title: "Sums",
          labels: ["Jan"],
          series: ["S1", "S2", "S3"].map((name) => ({ name, values: [77.5] })),
        },
      ],
      company,
    );
    const [errors, input] = await Promise.all([schemaErrors(bytes, "pptx"), printed(bytes, "pptx")]);
    expect(errors).toEqual([]);
    const words = execFileSync("pdftotext", ["-", "-"], { input, encoding: "utf8" }).split(/\s+/);
    expect(words).toEqual(
      expect.arrayContaining(["Birch", "Deep", "H3", "r0", "r4", "Cell", "Sums", "S3", "77.5", "Named"]),
    );
    expect(words.filter((word) => /^(Acme|r3|Picture)$/.test(word))).toEqual([]);
  }, 120_000);
});

test.each([
  [{ op: "remove", slide: 9 }, "operations[1] (remove, slide 9): there is no slide 9: the slides are 1 to 5"],
  [{ op: "setNotes", slide: 5, text: "" }, "an earlier operation removed slide 5"],
  [{ op: "remove", slide: [1, 2, 3, 4] }, "leave no slides"],
  [{ op: "move", slide: 1, to: 5 }, "the result has only 4 slides"],
  [{ op: "move", slide: 1, after: 1 }, "after itself"],
  [{ op: "move", slide: 1 }, 'give "to"'],
  [{ op: "delete", slide: 1 }, '"remove"'],
  [{ op: "add", layout: "Title Onyl" }, 'Did you mean "Title Only"?'],
  [{ op: "setText", slide: 2, shape: "bodi", text: "" }, 'Did you mean "body"? It has "title" (title), "body" (body)'],
  [{ op: "chartData", slide: 2, series: [{ values: [1] }] }, "the slide has no chart."],
  [{ op: "chartData", slide: 3, series: [{ values: [1] }] }, "has 1 values, and the chart has 2 labels"],
  [{ op: "setCell", slide: 4, row: "Nroth", column: 2, text: 1 }, 'Did you mean "North"?'],
  [{ op: "insertRows", slide: 4, rows: [[1, 2, 3]] }, "the table has 2 columns"],
  [{ op: "replace", find: "acme", with: "x" }, 'It does have "Acme"'],
])("a bad operation is named, with what was found instead (%#)", async (operation, message) => {
  await expect(edited([{ op: "remove", slide: 5 }, operation])).rejects.toThrow(message);
});

test("a figure is replaced only where it is whole, and a number is written without binary noise", async () => {
  const deck = await create([{ title: "25% of 125%, 0.25% and $40 of $40,500 by 31.12.2024", table }]);
  const swaps = Object.entries({ "25%": "30%", $40: "$45", 2024: "2025" });
  const bytes = await edited(
    [
      ...swaps.map(([find, text]) => ({ op: "replace", find, with: text })),
      { op: "setCell", slide: 2, row: 2, column: 2, text: 0.1 + 0.2 },
    ],
    deck,
  );
  expect(titles(bytes)[1]).toBe("30% of 125%, 0.25% and $45 of $40,500 by 31.12.2025");
  expect(read("extract", bytes)[1].tables[0][1]).toEqual(["North", "0.3"]);
  await expect(edited([{ op: "replace", find: "25%", with: "" }], bytes)).rejects.toThrow("part of a longer number");
});
