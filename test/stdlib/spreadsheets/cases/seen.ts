import * as SheetJS from "@e965/xlsx";
import JSZip from "jszip";
import { expect, test } from "vitest";
import { needs } from "../../../support/programs.js";
import { excel, openDesk, viaLibreOffice } from "../desk.js";

const { call, run, put, fs, script } = await openDesk();
const values = ({ rows }) => rows.map(Object.values);

/** One sheet with all that a person sees and a stored value doesn't say. */
const SEEN = excel(
  [
    ["Region", "Shop", "Zip", "Cost", "Budget", null, "Actual", null, "Rent"],
    [null, null, null, null, "Jan", "Feb", "Jan", "Feb"],
    ["North", { text: "Alder", hyperlink: "https://example.com/alder" }, 2134, 80, 1, 2, 3, 4, 500],
    [null, "Birch", 501, 81, 5, 6, 7, 8],
    ["South", "Cedar", 90417, 82, 9, 10, 11, 12, 300],
    [
      null,
      null,
      null,
      null,
      ...["E", "F", "G", "H"].map((letter, at) => ({ formula: `SUM(${letter}3:${letter}5)`, result: 15 + 3 * at })),
    ],
  ],
  (sheet) => {
    for (const area of ["A1:A2", "B1:B2", "C1:C2", "D1:D2", "E1:F1", "G1:H1", "I1:I2", "A3:A4", "I3:I4"])
      sheet.mergeCells(area);
    for (const row of [3, 4, 5]) sheet.getCell(row, 3).numFmt = "00000";
    sheet.getColumn("D").hidden = true;
    sheet.getCell("I3").numFmt = "[$€-407]#,##0.00";
    sheet.getCell("I5").numFmt = "[$£-809]#,##0.00";
    sheet.getCell("B4").note = "Closed in May";
  },
);

async function expectSeen(path) {
  const result = await call("read", path);
  expect(result.headers.join("|")).toBe(
    "Region|Shop|Zip|Budget Jan|Budget Feb|Actual Jan|Actual Feb|Rent|Rent currency",
  );
  expect(values(result)).toEqual([
    ["North", "Alder", "02134", 1, 2, 3, 4, 500, "€"],
    ["North", "Birch", "00501", 5, 6, 7, 8, null, null],
    ["South", "Cedar", "90417", 9, 10, 11, 12, 300, "£"],
  ]);
  expect(result).toMatchObject({
    setAside: [{ kind: "totals", row: 6, at: 3, cells: { "Budget Jan": 15 } }],
    findings: [
      { kind: "hidden-columns", example: "Cost" },
      { kind: "mixed-currencies", column: "Rent" },
    ],
    links: [{ cell: "B3", url: "https://example.com/alder" }],
    comments: [{ cell: "B4", text: "Closed in May" }],
  });
}

const richly = (...runs) => ({ richText: runs.map(([text, font]) => ({ text, font })) });
/** More than one record of an xls file holds. */
const LONG = "λ m".repeat(3000);
const MARKED = excel(
  [
    ["What", "N"],
    [richly(["10"], ["6", { vertAlign: "superscript" }], [" cells"]), 1],
    [richly(["within "], ["60", { strike: true }], ["30 days"]), 2],
    [richly(["50 "], ["m", { name: "Symbol" }], ["g"]), 4],
    ["Cancelled", 9],
    ["þ", 5],
    [richly([LONG], ["2", { vertAlign: "superscript" }]), 6],
  ],
  (sheet) => {
    sheet.getCell("A5").font = sheet.getCell("B5").font = { strike: true };
    sheet.getCell("A6").font = { name: "Wingdings" };
  },
);

async function expectMarked(path) {
  const result = await call("read", path);
  expect((await call("readRows", path))[4]).toEqual(["Cancelled", 9]);
  expect(values(result)).toEqual([
    ["10^6 cells", 1],
    ["within ~~60~~30 days", 2],
    ["50 µg", 4],
    ["~~Cancelled~~", "~~9~~"],
    ["☒", 5],
    [`${LONG}^2`, 6],
  ]);
  expect(result.findings).toMatchObject([{ kind: "struck-values", row: 5 }]);
}

test("merges, headers of two rows, padded codes, hidden columns, currencies, links and comments", async () => {
  const path = await put(SEEN, "xlsx");
  await expectSeen(path);
  expect((await call("read", path, { keep: ["hiddenColumns"] })).rows[0].Cost).toBe(80);
  expect((await call("readRows", path))[3].slice(0, 4)).toEqual([null, "Birch", 501, 81]);
});

test("raised, struck and symbol text is marked", async () => expectMarked(await put(MARKED, "xlsx")));

const SHORT_MARKED = [
  ["10^6 cells", 1],
  ["~~Cancelled~~", "~~9~~"],
  ["Plain", 5],
];

test("so it is in HTML, by tag, style or class", async () => {
  const page = (row, cell) => `<html><style>.gone { text-decoration: line-through }</style><table>
    <tr><th>What</th><th>N</th></tr><tr><td>10<SUP>6</SUP> cells</td><td>1</td></tr>
    <tr ${row}><td>${cell}Cancelled</td><td>${cell} 9 </td></tr><tr><td>Plain</td><td>5</td></tr></table>`;
  for (const html of [
    page('class="a gone"', ""),
    page("", "<s>"),
    page("", '<b style="text-decoration:line-through">'),
  ]) {
    const path = await put(html, "xls");
    expect(values(await call("read", path))).toEqual(SHORT_MARKED);
  }
});

test("an HTML cell keeps its spaces and has its entities decoded", async () => {
  const html = `<table><tr><th>What</th><th>N</th></tr>
    <tr><td> <b>Caf&eacute;</b> <i>Noir</i> &amp;lt; Co </td><td>&pound;1&#160;200</td></tr>
    <tr><td><p>One</p><p>t<b>w</b>o &#60;b&#62;</p></td><td>&#xA3;5</td></tr></table>`;
  expect(values(await call("read", await put(html, "xls")))).toEqual([
    ["Café Noir &lt; Co", 1200],
    ["One two <b>", 5],
  ]);
});

test("so it is in an XML workbook", async () => {
  const row = (text, n, style = "") => `<Row><Cell${style}><ss:Data ss:Type="String">${text}</ss:Data></Cell>
    <Cell${style}><Data ss:Type="${n === "N" ? "String" : "Number"}">${n}</Data></Cell></Row>`;
  const space = '"urn:schemas-microsoft-com:office:spreadsheet"';
  const xml = `<?xml version="1.0"?><Workbook xmlns=${space} xmlns:ss=${space}>
    <Styles><Style ss:ID="s1"><Font ss:StrikeThrough="1"/></Style></Styles><Worksheet ss:Name="S"><Table>
    ${row("What", "N")}${row("<Font>10</Font><Sup><Font>6</Font></Sup><Font> cells</Font>", 1)}
    ${row("Cancelled", 9, ' ss:StyleID="s1"')}${row("Plain", 5)}</Table></Worksheet></Workbook>`;
  expect(values(await call("read", await put(xml, "xls")))).toEqual(SHORT_MARKED);
});

/** SheetJS writes no fonts, so the parts that have them are made here. */
async function markedXlsb() {
  const words = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
  const text = (string) => [words(string.length, 0), Buffer.from(string, "utf16le")];
  const record = (type, ...pieces) => {
    const body = Buffer.concat(pieces);
    return Buffer.concat([Buffer.from([...(type < 128 ? [type] : [type | 128, type >> 7]), body.length]), body]);
  };
  const list = (type, items) => [record(type, words(items.length, 0)), ...items, record(type + 1)];
  const font = (flags, script) => record(43, words(220, flags, 400, script), Buffer.alloc(13), ...text("Arial"));
  const style = (parent, fontAt) => record(47, words(parent, 0, fontAt, 0, 0, 0, 0x1010, 2));
  const string = (value, ...runs) =>
    record(
      19,
      Buffer.from([runs.length && 1]),
      ...text(value),
      runs.length ? words(runs.length / 2, 0, ...runs) : words(),
    );
  const row = (at, look, shared, number) => [
    record(0, words(at, 0), Buffer.alloc(13)),
    record(7, words(0, 0, look, 0, shared, 0)),
    number ? record(2, words(1, 0, look, 0, number * 4 + 2, 0)) : record(7, words(1, 0, 0, 0, 1, 0)),
  ];
  const strings = [string("What"), string("N"), string("106 cells", 2, 2, 3, 0), string("Cancelled"), string("Plain")];
  const parts = {
    styles: [
      record(278),
      ...list(611, [font(0, 0), font(8, 0), font(0, 1)]),
      ...list(626, [style(0xffff, 0)]),
      ...list(617, [style(0, 0), style(0, 1)]),
      record(279),
    ],
    sharedStrings: [record(159, words(5, 0, 5, 0)), ...strings, record(160)],
    "worksheets/sheet1": [
      ...[record(129), record(145)],
      ...[row(0, 0, 0, 0), row(1, 0, 2, 1), row(2, 1, 3, 9), row(3, 0, 4, 5)].flat(),
      ...[record(146), record(130)],
    ],
  };
  const book = SheetJS.utils.book_new(SheetJS.utils.aoa_to_sheet([["a"]]));
  const zip = await JSZip.loadAsync(SheetJS.write(book, { type: "buffer", bookType: "xlsb", bookSST: true }));
  for (const [name, records] of Object.entries(parts)) zip.file(`xl/${name}.bin`, Buffer.concat(records));
  return zip.generateAsync({ type: "nodebuffer" });
}

test("so it is in xlsb, as LibreOffice reads it", async (context) => {
  const bytes = await markedXlsb();
  expect(values(await call("read", await put(bytes, "xlsb")))).toEqual(SHORT_MARKED);
  needs(context, "soffice");
  const converted = await viaLibreOffice(bytes, "c.xlsb", "xlsx");
  expect(values(await call("read", await put(converted("c.xlsx"), "xlsx")))).toEqual(SHORT_MARKED);
});

test("ods and xls show the same", async (context) => {
  needs(context, "soffice");
  const seen = await viaLibreOffice(await SEEN, "a.xlsx", "ods", "xls");
  for (const format of ["ods", "xls"]) await expectSeen(await put(seen(`a.${format}`), format));
  const marked = await viaLibreOffice(await MARKED, "b.xlsx", "ods", "xls");
  for (const format of ["ods", "xls"]) await expectMarked(await put(marked(`b.${format}`), format));
});

test("describe, toCsv and fromCsv have the records that read has", async () => {
  const path = await put(SEEN, "xlsx");
  const { rows, headers } = await call("read", path);
  expect((await call("describe", path)).sheets).toMatchObject([{ rows: 3, headers, sample: rows }]);
  const text = await call("toCsv", path, "/tmp/seen.csv");
  expect(await fs.readFile(text)).toContain("North,Birch,00501,5,6,7,8,,\n");
  expect((await call("read", text)).rows).toEqual(rows);
  expect((await call("read", await call("fromCsv", text, "/tmp/seen.xlsx"))).rows).toEqual(rows);
  await expect(call("fromCsv", await put("Day,N\n01/02/2024,1"), "/tmp/a.xlsx")).rejects.toThrow("dateOrder");
});

test("describe lists a sheet's tables, and Excel's name for one reads it", async () => {
  const columns = [{ name: "Donor" }, { name: "Gift" }];
  const bytes = excel(
    [
      ["Fund", "Balance"],
      ["Roof", 48],
      ["Organ", 39],
    ],
    (sheet) => sheet.addTable({ name: "Gifts", ref: "D2", columns, rows: [["Imke", 10]] }),
  );
  const path = await put(bytes, "xlsx");
  expect((await call("describe", path)).sheets[0].tables).toMatchObject([
    { table: 1, range: "A1:B3", headers: ["Fund", "Balance"], rows: 2 },
    { table: 2, range: "D2:E3", headers: ["Donor", "Gift"], rows: 1 },
  ]);
  expect((await run("read", path)).stderr).toContain('1 other table, not read (row 2: "2 at D2:E3")');
  expect(values(await call("read", path, { table: "gifts" }))).toEqual([["Imke", 10]]);
});

test("a table of a Word file or a PDF is read like any other, and is not written to", async (context) => {
  needs(context, "soffice");
  const table = (rows) =>
    `<table border="1">${rows.map((cells) => `<tr><td>${cells.join("</td><td>")}</td></tr>`).join("")}</table><p>Text</p>`;
  const sales = [
    ["Shop", "Day", "Amount"],
    ["Alder", "5 March 2024", "$1,200"],
    ["Birch", "6 March 2024", "(45)"],
    ["Cedar", "7 March 2024", "310"],
    ["Total", "", "$1,465"],
  ];
  const page = Buffer.from(
    `<html><body>${table([
      ["Author", "Date"],
      ["Finance", "May"],
    ])}${table(sales)}</body></html>`,
  );
  const saved = await viaLibreOffice(page, "a.html", "docx:MS Word 2007 XML", "pdf");
  for (const format of ["docx", "pdf"]) {
    const path = await put(saved(`a.${format}`), format);
    const { result, stderr } = await run("read", path);
    expect(result.rows.map(({ Amount }) => Amount)).toEqual([1200, -45, 310]);
    expect([result.rows[0].Day, stderr]).toEqual(["2024-03-05T00:00:00.000Z", expect.stringContaining("has 2 tables")]);
    expect((await call("read", path, { table: 1 })).rows).toEqual([{ Author: "Finance", Date: "May" }]);
    await expect(call("append", path, [["Dune", null, 1]])).rejects.toThrow("not a table");
  }
});

test.each([
  "Prices, March\n\nitem;price\nTea, green;1,5\nMilk;2",
  "Report,Sales\nRun,2024-03-01\nZip,Town,N\n08123,Köln,1",
  "Team|Budget||Actual|\n|Jan|Feb|Jan|Feb\nOps|1|2|3|4",
  "```csv\nName, first\tAmount, EUR\nAnn\t1\n```\n",
  "Amount\n1,5\n2,25",
  "North,5\nSouth,7",
])("csv.parse finds what read finds in %j", async (text) => {
  const path = await put(text);
  const parsed = await script(`import { csv } from "env:std"; export default () => csv.parse(${JSON.stringify(text)})`);
  expect(parsed).toEqual((await call("read", path, { raw: true })).rows);
});
