import { expect, test } from "vitest";
import { parseXml } from "../../../stdlib/formats/xml/parse.js";
import { addTo, altered, attach, box, create, read, run } from "./in-memory.js";

const blank = await create([{ title: "Heading" }]);
const shown = (change) =>
  read(
    "extract",
    altered(blank, (deck) => change(deck.parts[1], deck)),
  )[1];
const lines = (paragraphs) => shown((slide) => addTo(slide, box(paragraphs))).body;
const item = (text, bullet, level = 0) => `<a:p><a:pPr lvl="${level}">${bullet}</a:pPr>${text && run(text)}</a:p>`;
const equation = `<mc:AlternateContent><mc:Choice><a14:m><m:oMath><m:rad><m:deg/><m:e><m:r><m:t>A</m:t></m:r></m:e></m:rad></m:oMath></a14:m></mc:Choice></mc:AlternateContent>`;

test.each([
  [run("10") + run("6", 'baseline="30000"') + run(" H") + run("2", 'baseline="-25000"') + run("O"), "10^6 H_2O"],
  [run("within ") + run("60", 'strike="sngStrike"') + run("30 days", 'strike="noStrike"'), "within ~~60~~30 days"],
  [run("50 ") + run("m", "", '<a:latin typeface="Symbol"/>') + run("g"), "50 µg"],
  [run("max \uf0a3 25", "", '<a:sym typeface="Symbol"/>'), "max ≤ 25"],
  [run("side ") + equation, "side √(A)"],
])("formatting that changes the meaning is in the text (%#)", (runs, text) => {
  expect(lines(`<a:p>${runs}</a:p>`)).toEqual([text]);
});

test("lists are numbered by level, scheme and start", () => {
  const [digits, letters] = ['<a:buAutoNum type="arabicPeriod"/>', '<a:buAutoNum type="alphaLcParenR"/>'];
  const list = [
    item("A", digits),
    item("B", letters, 1),
    item("C", letters, 1),
    item("", digits),
    item("D", digits),
    item("E", letters, 1),
    item("Plain", ""),
    item("F", digits),
    item("G", '<a:buAutoNum type="romanUcPeriod" startAt="4"/>'),
  ];
  expect(lines(list.join(""))).toEqual(["1. A", "a) B", "b) C", "2. D", "a) E", "Plain", "1. F", "IV. G"]);
});

test("a checklist's boxes are given, and a bullet that is only a square is not", () => {
  const sign = (character) => `<a:buFont typeface="Wingdings"/><a:buChar char="${character}"/>`;
  expect(lines(item("Done", sign("þ")) + item("Open", sign("q")))).toEqual(["☒ Done", "☐ Open"]);
  expect(lines(item("One", sign("q")) + item("Two", sign("q")))).toEqual(["One", "Two"]);
});

test("hidden text is left out and named, and what the layout prints is read", () => {
  const slide = shown((part) => {
    addTo(part, box(`<a:p>${run("Draft")}</a:p>`, 'name="Old" hidden="1"'));
    addTo(part, box(`<a:p>${run("Seen")}${run(" unseen", "", "<a:noFill/>")}</a:p>`));
    addTo(part.related("slideLayout"), box(`<a:p>${run("Not audited")}</a:p>`));
  });
  expect(slide).toMatchObject({ body: ["Seen", "Not audited"], note: 'Hidden text is left out, in "Old", "Box".' });
});

test("links, both kinds of comment, and what is not text are given beside the words", () => {
  const bytes = altered(blank, ({ parts: [cover, slide], file }) => {
    const link = (type, to) => `<a:hlinkClick r:id="${slide.link(type, to).id}"/>`;
    const web = link("hyperlink", "https://example.com/terms");
    addTo(
      slide,
      box(
        `<a:p>${run("our ", "", web)}${run("terms", 'b="1"', web)}${run(" or ")}${run("back", "", link("slide", cover))}</a:p>`,
      ),
    );
    addTo(slide, '<p:pic><p:nvPicPr><p:cNvPr id="9" name="Picture 8" descr="A map"/></p:nvPicPr></p:pic>');
    attach(
      file.main,
      "commentAuthors",
      "ppt/old.xml",
      '<p:cmAuthorLst><p:cmAuthor id="0" name="Ines"/></p:cmAuthorLst>',
    );
    attach(file.main, "authors", "ppt/new.xml", '<p188:authorLst><p188:author id="{1}" name="Omar"/></p188:authorLst>');
    attach(slide, "comments", "ppt/c1.xml", '<p:cmLst><p:cm authorId="0"><p:text>Source?</p:text></p:cm></p:cmLst>');
    const says = (text) => `<p188:txBody><a:p>${run(text)}</a:p></p188:txBody>`;
    attach(
      slide,
      "comments",
      "ppt/c2.xml",
      `<p188:cmLst><p188:cm authorId="{1}" status="resolved"><p188:replyLst><p188:reply authorId="{1}">${says("Done")}</p188:reply></p188:replyLst>${says("Too long")}</p188:cm></p188:cmLst>`,
    );
  });
  expect(read("extract", bytes)[1]).toMatchObject({
    links: [
      { text: "our terms", url: "https://example.com/terms" },
      { text: "back", slide: 1 },
    ],
    comments: [
      { author: "Ines", text: "Source?" },
      { author: "Omar", text: "Too long", resolved: true },
      { author: "Omar", text: "Done", reply: true },
    ],
    note: 'Not read as text: picture "A map".',
  });
  expect(read("outline", bytes)).toContain("Link: back -> slide 1\nComment by Ines: Source?");
});

const points = (prefix, values) =>
  values
    .map((value, idx) =>
      value === null
        ? ""
        : `<${prefix}:pt idx="${idx}">${prefix === "c" ? `<c:v>${value}</c:v>` : value}</${prefix}:pt>`,
    )
    .join("");
const numbers = (name, values, format = "General") =>
  `<c:${name}><c:numRef><c:numCache><c:formatCode>${format}</c:formatCode>${points("c", values)}</c:numCache></c:numRef></c:${name}>`;
const classic = (series, settings = "") =>
  `<c:chartSpace>${settings}<c:chart><c:plotArea><c:barChart><c:ser>${series}</c:ser></c:barChart></c:plotArea></c:chart></c:chartSpace>`;
const levels = [
  ["H1", "H2", "H1"],
  [2023, null, 2024],
]
  .map((values) => `<c:lvl>${points("c", values)}</c:lvl>`)
  .join("");

test.each([
  [classic(numbers("cat", [45366], "d-mmm") + numbers("val", ["4.4000000000000004"])), "2024-03-15 = 4.4"],
  [classic(numbers("cat", [0], "d-mmm") + numbers("val", [0.125], "0.0%"), "<c:date1904/>"), "1904-01-01 = 12.5%"],
  [
    classic(
      `<c:cat><c:multiLvlStrRef><c:multiLvlStrCache>${levels}</c:multiLvlStrCache></c:multiLvlStrRef></c:cat>${numbers("val", [1, 2, 3])}`,
    ),
    "2023 / H1 = 1; 2023 / H2 = 2; 2024 / H1 = 3",
  ],
  [classic(numbers("xVal", [1.5, 2]) + numbers("yVal", [7, null]) + numbers("bubbleSize", [9])), "1.5 = 7 (size 9)"],
  [
    `<cx:chartSpace><cx:data id="0"><cx:strDim type="cat"><cx:lvl>${points("cx", ["Opening", "Churn"])}</cx:lvl></cx:strDim><cx:numDim type="val"><cx:lvl>${points("cx", [4817, -219])}</cx:lvl></cx:numDim></cx:data>
    <cx:series layoutId="waterfall"><cx:tx><cx:txData><cx:v>Cash</cx:v></cx:txData></cx:tx><cx:dataId val="0"/></cx:series></cx:chartSpace>`,
    "Cash: Opening = 4817; Churn = -219",
  ],
])("a chart's data is read as it is shown (%#)", (chart, line) => {
  const { body } = shown((slide) => {
    const { id } = slide.add("chart", parseXml(chart));
    addTo(
      slide,
      `<p:graphicFrame><a:graphic><a:graphicData><${chart.startsWith("<cx") ? "cx" : "c"}:chart r:id="${id}"/></a:graphicData></a:graphic></p:graphicFrame>`,
    );
  });
  expect(body).toEqual([line]);
});

test("SmartArt is read in the order and at the levels of its outline", () => {
  const point = (id) => `<dgm:pt modelId="${id}"><dgm:t><a:p>${run(id)}</a:p></dgm:t></dgm:pt>`;
  const link = ([from, to, order]) => `<dgm:cxn srcId="${from}" destId="${to}" srcOrd="${order}"/>`;
  const links = [
    ["top", "Ship", 1],
    ["Plan", "Cost", 0],
    ["top", "Plan", 0],
  ].map(link);
  const bytes = altered(blank, ({ parts: [, slide] }) => {
    const id = attach(
      slide,
      "diagramData",
      "ppt/d.xml",
      `<dgm:dataModel><dgm:pt modelId="top" type="doc"/>${["Ship", "Cost", "Plan"].map(point).join("")}${links.join("")}</dgm:dataModel>`,
    );
    addTo(
      slide,
      `<p:graphicFrame><a:graphic><a:graphicData><dgm:relIds r:dm="${id}"/></a:graphicData></a:graphic></p:graphicFrame>`,
    );
  });
  expect(read("outline", bytes)).toContain("Heading\n- Plan\n  - Cost\n- Ship");
});
