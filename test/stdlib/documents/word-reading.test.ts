import { expect, test } from "vitest";
import { docxTables } from "../../../stdlib/formats/docx/read/content.js";
import { textOfHtml } from "../../../stdlib/formats/text/html.js";
import { markedText } from "../../../stdlib/formats/text/marks.js";
import { numeral } from "../../../stdlib/formats/text/numerals.js";
import { cell, control, field, paragraph, run, table, wordCalls, wordFile } from "./word-files.js";

const read = (...file: Parameters<typeof wordFile>) => wordCalls({ a: wordFile(...file) }).call("extractText", "a");
const line = async (content, parts = {}) => (await read(`<w:p>${content}</w:p>`, parts)).text;
const style = (id, format, more = "") => `<w:style w:styleId="${id}">${more}<w:rPr>${format}</w:rPr></w:style>`;
const RAISED = '<w:vertAlign w:val="superscript"/>';
const math = (name, ...parts) => `<m:${name}>${parts.join("")}</m:${name}>`;
const term = (name, text) => math(name, math("r", math("t", text)));

test.for([
  ["10^6 cells", run("10") + run("6", RAISED) + run(" cells")],
  ["10^-12", run("10") + run("-1", RAISED) + run("2", RAISED)],
  ["$250^1", run("$250") + run("1", '<w:position w:val="6"/>')],
  ["H_2O on the 1st", run("H") + run("2", '<w:vertAlign w:val="subscript"/>') + run("O on the 1") + run("st", RAISED)],
  [
    "within ~~60~~ 30",
    run("within ") + run("6", "<w:strike/>") + run("0 ", "<w:dstrike/>") + run("30", '<w:strike w:val="0"/>'),
  ],
  [
    "50 µg ≤ ☒",
    `${run("50 ")}${run("m", '<w:rFonts w:ascii="Symbol"/>')}${run("g ")}<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>${run(" \uf0fe", '<w:rFonts w:ascii="Wingdings"/>')}`,
  ],
  ["±", field('SYMBOL 177 \\f "Symbol"')],
  [
    "Premium",
    field(
      "FORMDROPDOWN",
      undefined,
      '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Basic"/><w:listEntry w:val="Premium"/></w:ddList>',
    ),
  ],
  [
    "☐☒",
    field("FORMCHECKBOX", undefined, '<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>') +
      control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("R")),
  ],
  ["Madam", field(field("MERGEFIELD Sex", "F"), "Madam")],
  ["2(a+b)", math("oMath", math("r", math("t", "2")), math("d", term("e", "a+b")))],
  [
    "√(A)/(2a) x",
    math(
      "oMath",
      math("f", math("num", math("rad", "<m:deg/>", term("e", "A"))), term("den", "2a")),
      math("r", math("t", "x")),
    ),
  ],
  [
    "∑_(i=1)^n (x_i)",
    math(
      "oMath",
      math(
        "nary",
        math("naryPr", '<m:chr m:val="∑"/>'),
        term("sub", "i=1"),
        term("sup", "n"),
        math("e", math("sSub", term("e", "x"), term("sub", "i"))),
      ),
    ),
  ],
])("a line reads %s", async ([expected, content]) => {
  expect(await line(content)).toBe(expected);
});

test("styles raise, strike and hide text, and the note says that some is hidden", async () => {
  const styles =
    style("Hid", "<w:vanish/>") +
    style("Note", "", '<w:basedOn w:val="Hid"/>') +
    style("Old", "<w:strike/>") +
    style("Up", RAISED);
  const body = `<w:p>${run("x") + run("2", '<w:rStyle w:val="Up"/>') + run("draft", '<w:rStyle w:val="Hid"/>')}</w:p>
    <w:p><w:pPr><w:pStyle w:val="Note"/></w:pPr>${run("guidance") + run("Shown", '<w:vanish w:val="0"/>')}</w:p>${paragraph("Gone.", '<w:pStyle w:val="Old"/>')}`;
  expect(await read(body, { styles })).toMatchObject({
    text: "x^2\nShown\n~~Gone.~~",
    note: "Its hidden text is left out.",
  });
});

test("links of each kind give their addresses", async () => {
  const body = `<w:p><w:hyperlink r:id="L" w:anchor="pay">${run("portal")}</w:hyperlink>${field('HYPERLINK "https://example.org/a b" \\o "tip"', "terms")}
    ${field('HYPERLINK \\l "top"', "up")}<w:fldSimple w:instr="HYPERLINK mailto:a@example.org">${run("mail")}</w:fldSimple></w:p>`;
  expect((await read(body, {}, ({ main }) => main.link("hyperlink", "https://example.org/", "L"))).links).toEqual([
    { text: "portal", url: "https://example.org/#pay" },
    { text: "terms", url: "https://example.org/a b" },
    { text: "mail", url: "mailto:a@example.org" },
  ]);
});

test("embedded files are read in their places, and the note names what is not read", async () => {
  const chunks = [
    ["a.docx", "application/zip", wordFile(paragraph("Deposit 4,350"))],
    ["b.html", "text/html", "<p>10<sup>3</sup> €</p>"],
    [
      "c.mht",
      "message/rfc822",
      'Content-Type: multipart/related; boundary="B"\n\n--B\nContent-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n<p class=3D"a">Caf=\n=C3=A9</p>\n--B--',
    ],
    ["d.rtf", "application/rtf", "{\\rtf1 x}"],
  ];
  const body = `${chunks.map(([name]) => `<w:altChunk r:id="${name}"/>`).join("")}<w:p><w:r><w:object/><w:drawing><pic:pic/></w:drawing><w:sym w:font="Marlett" w:char="F061"/></w:r></w:p>`;
  const { text, note } = await read(body, {}, (file) => {
    for (const [name, contentType, content] of chunks)
      file.main.link("aFChunk", file.createPart({ name, contentType }, content), name);
  });
  expect(text).toBe("Deposit 4,350\n10^3 €\nCafé\n\ufffd");
  expect(note).toMatch(/^Not in the text: 1 picture.*; 1 embedded object.*; 1 symbol.*; 1 embedded file/);
});

test("a chart's data is in the text", async () => {
  const cache = (name, kind, value) =>
    `<c:${name}><c:${kind}Lit><c:pt idx="0"><c:v>${value}</c:v></c:pt></c:${kind}Lit></c:${name}>`;
  const chart = `<c:chartSpace><c:chart><c:plotArea><c:barChart><c:ser>${cache("cat", "str", "Elmford")}${cache("val", "num", 4817)}</c:ser></c:barChart></c:plotArea></c:chart></c:chartSpace>`;
  const body = '<w:p><w:r><w:drawing><a:graphicData><c:chart r:id="rId1"/></a:graphicData></w:drawing></w:r></w:p>';
  expect((await read(body, {}, ({ main }) => main.add("chart", chart))).text).toContain("Elmford = 4817");
});

test("a deleted paragraph mark joins its paragraphs, and the note names who made changes", async () => {
  const body = paragraph("Pay ", '<w:rPr><w:del w:id="1" w:author="Ada"/></w:rPr>') + paragraph("now.");
  expect(await read(body)).toMatchObject({
    text: "Pay now.",
    note: expect.stringMatching(/1 tracked change\(s\) by Ada/),
  });
});

test("lists number by their styles, skip hidden items, and keep counting where a level says so", async () => {
  const level = (at, text, more) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/>${more}<w:lvlText w:val="${text}"/></w:lvl>`;
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, "Part %1", '<w:numFmt w:val="cardinalText"/>')}
    ${level(1, "%2.", '<w:lvlRestart w:val="0"/><w:pStyle w:val="Sub"/>')}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
  const styles =
    style("Top", "", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>') +
    style("Sub", "", '<w:basedOn w:val="Top"/>');
  const [top, sub] = ["Top", "Sub"].map((id) => paragraph("x", `<w:pStyle w:val="${id}"/>`));
  const hidden = '<w:p><w:pPr><w:pStyle w:val="Sub"/><w:rPr><w:vanish/></w:rPr></w:pPr></w:p>';
  expect((await read(top + sub + hidden + top + sub, { numbering, styles })).text).toBe(
    "Part One x\n1. x\nPart Two x\n2. x",
  );
  expect([
    numeral(22, "ordinal"),
    numeral(12, "ordinal"),
    numeral(40, "ordinalText"),
    numeral(21, "chineseCounting"),
  ]).toEqual(["22nd", "12th", "Fortieth", "二十一"]);
});

test("tables come as grids, with their merged cells", () => {
  const rows = [
    `<w:trPr><w:tblHeader/></w:trPr>${cell(paragraph("Region"))}${cell(paragraph("Sales"), '<w:gridSpan w:val="2"/>')}`,
    cell(paragraph("North"), '<w:vMerge w:val="restart"/>') + cell(paragraph("1")) + cell(paragraph("2")),
    cell(paragraph("unseen"), "<w:vMerge/>") + cell(paragraph("3")),
  ];
  expect(docxTables(wordFile(paragraph("Results", '<w:pStyle w:val="Heading1"/>') + table(...rows)), "a")).toEqual([
    {
      heading: "Results",
      headerRows: 1,
      rows: [
        ["Region", "Sales", ""],
        ["North", "1", "2"],
        ["", "3", ""],
      ],
      spans: [
        { row: 0, column: 1, rows: 1, columns: 2 },
        { row: 1, column: 0, rows: 2, columns: 1 },
      ],
    },
  ]);
});

test("brackets show how far a mark reaches where that is unclear", () => {
  expect(
    markedText([
      { text: "2" },
      { text: "n+1", raised: true },
      { text: " 10" },
      { text: "2", raised: true },
      { text: "5" },
    ]),
  ).toBe("2^(n+1) 10^(2)5");
});

test("a page or a message has the same marks", () => {
  const html = `<div style="display:none">Preview</div><p>10<sup>6</sup> at <s>90</s>75, <span style="text-decoration: line-through">was <b>9</b></span>
    <font face="Symbol">m</font>g <input type="checkbox" checked></p>`;
  expect(textOfHtml(html)).toBe("10^6 at ~~90~~75, ~~was 9~~ µg ☒");
});
