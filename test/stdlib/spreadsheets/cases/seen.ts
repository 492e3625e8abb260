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
