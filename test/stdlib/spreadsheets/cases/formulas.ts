import { expect, test } from "vitest";
import { needs } from "../../../support/programs.js";
import { schemaErrors } from "../../../support/schema.js";
import { unzipped } from "../../../support/zipped.js";
import { excel, openDesk, openInExcelJs, viaLibreOffice } from "../desk.js";
import { handmade, sheetOf } from "../handmade.js";

const { fs, call, run, put } = await openDesk();
const f = (formula, result?) => ({ formula, result });
const stored = async (path, address) =>
  (await openInExcelJs(await fs.readBytes(path))).worksheets[0].getCell(address).result;
const xmlOf = async (path, part = "xl/worksheets/sheet1.xml") => unzipped(await fs.readBytes(path))[part];

test("recalculate gives the values that LibreOffice gives", async (context) => {
  needs(context, "soffice");
  const formulas = [
    "1/3",
    "A1*1e-9/7",
    'SUMIFS(A1:A3,B1:B3,"n*")',
    "VLOOKUP(20,A1:B3,2,FALSE)",
    'INDEX(A:A,MATCH("007",B:B,0))',
    "ROUND(AVERAGE(A1:A3),2)",
    'TEXT(C1,"yyyy-mm")',
    "EOMONTH(C1,1)-C1",
    'IFERROR(A1/0,"none")',
    "A1>A2",
    "A1/0",
    "ISTEXT(B3)",
    "SUMPRODUCT((A1:A3>10)*A1:A3)",
    "PMT(0.05/12,60,-10000)",
    '"Sum: "&(0.1+0.2)',
    "Rate*A1",
    "SUM(Jan:Feb!A1)",
    'HYPERLINK("https://example.com","label")',
    'INDIRECT("A"&2)',
    "SUM(OFFSET(A1,1,0,2))",
    "SUBTOTAL(109,A1:A3)",
    'COUNTIF(C:C,">="&DATE(2024,2,1))',
  ];
  const data = [
    [10, "north", new Date("2024-01-15")],
    [20, "Nord", new Date("2024-02-15")],
    [35.5, "007"],
  ];
  const bytes = await excel(data, (sheet, book) => {
    for (const [at, formula] of formulas.entries()) sheet.getCell(at + 1, 5).value = f(formula);
    sheet.getRow(2).hidden = true;
    book.addWorksheet("Jan").addRow([0.25]);
    book.addWorksheet("Feb").addRow([4]);
    book.definedNames.add("Jan!$A$1", "Rate");
  });
  const { result: path, stderr } = await run("recalculate", await put(bytes, "xlsx"), "/tmp/ours.xlsx");
  const output = await viaLibreOffice(bytes, "in.xlsx", "xlsx");
  const theirs = await call("readRows", await put(output("in.xlsx"), "xlsx"));
  const rounded = (rows) =>
    rows.map((row, at) => [formulas[at], typeof row[4] === "number" ? row[4].toPrecision(12) : row[4]]);
  expect(rounded(await call("readRows", path))).toEqual(rounded(theirs));
  expect(await stored(path, "E1")).toBe(1 / 3);
  expect(stderr).toMatch(/1 formula\(s\) give an error:\s+Data!E11/);
});

test("recalculate replaces a stale value, and reports one that it must keep", async () => {
  const path = await put(excel([[2, f("A1*2", 0), f("NOSUCH(A1)", 7), f("C1+1", 0)]]), "xlsx");
  const { stderr } = await run("recalculate", path);
  expect(await call("readRows", path)).toEqual([[2, 4, 7, 8]]);
  expect(stderr).toMatch(/may be stale:\s+Data!C1 "=NOSUCH\(A1\)": the calculator has no function NOSUCH/);
});

test("update leaves no stale value where it can't calculate, even under IFERROR", async () => {
  const path = await put(excel([[2, f("NOSUCH(A1)", 7), f("IFERROR(B1,0)", 7), f("NOSUCH(1)", 5)]]), "xlsx");
  const { stderr } = await run("update", path, { A1: 3 });
  expect(stderr).toContain("2 formula(s) could not be calculated");
  expect(await Promise.all(["B1", "C1", "D1"].map((address) => stored(path, address)))).toEqual([
    undefined,
    undefined,
    5,
  ]);
  expect(await xmlOf(path, "xl/workbook.xml")).toContain('fullCalcOnLoad="1"');
});

test.each([
  ["B1+1", "it depends on itself"],
  ["Nowhere!A1", "there is no sheet Nowhere"],
  ["[1]Prices!A1", "another file"],
  ["SUM(SEQUENCE(1000000,1000))", "an array of over 4,200,000 values"],
  ["SEQUENCE(1,2)", "would cover cells"],
])("reports =%s", async (formula, reason) => {
  expect((await run("write", "/tmp/bad.xlsx", [[1, f(formula), 3]])).stderr).toContain(reason);
  expect(await stored("/tmp/bad.xlsx", "B1")).toBeUndefined();
});

test("a lookup may be given a whole sheet", async () => {
  await call("writeSheets", "/tmp/all.xlsx", { A: [[f("IFERROR(VLOOKUP(1,B!1:1048576,2,FALSE),0)")]], B: [[1, 7]] });
  expect(await stored("/tmp/all.xlsx", "A1")).toBe(7);
});

test("newer functions are spelt as Excel needs, and several values spill", async () => {
  const rows = [
    ["b", f("=sort(unique(A1:A3))"), f("COUNTA(B1:B3)"), f("LET(n,C1,n*2)"), f('SUM(IF(A1:A3="b",1,0))')],
    ["a"],
    ["b"],
  ];
  await call("write", "/tmp/new.xlsx", rows, { noHeader: true });
  expect((await call("readRows", "/tmp/new.xlsx")).slice(0, 2)).toEqual([
    ["b", "a", 2, 4, 2],
    ["a", "b", null, null, null],
  ]);
  const xml = await xmlOf("/tmp/new.xlsx");
  expect(xml).toContain('<f t="array" ref="B1:B2">_xlfn._xlws.SORT(_xlfn.UNIQUE(A1:A3))</f>');
  expect(xml).toContain("<f>_xlfn.LET(_xlpm.n,C1,_xlpm.n*2)</f>");
  expect(xml).toContain('<f t="array" ref="E1">');
  await expect(call("update", "/tmp/new.xlsx", { B2: 1 })).rejects.toThrow("array formula in B1");
});

test("Excel's own spill grows and shrinks with its input", async () => {
  const first =
    '<c><v>2</v></c><c cm="1"><f t="array" ref="B1:B2">_xlfn.SEQUENCE(A1)</f><v>1</v></c><c><f>SUM(B:B)</f><v>3</v></c>';
  const path = await put(handmade(sheetOf(`<row>${first}</row><row><c r="B2"><v>2</v></c></row>`)), "xlsx");
  expect(await call("readRows", await call("update", path, { A1: 3 }))).toEqual([
    [3, 1, 6],
    [null, 2, null],
    [null, 3, null],
  ]);
  expect(await xmlOf(path, "xl/data.xml")).toContain('cm="1"><f t="array" ref="B1:B3">');
  expect(await call("readRows", await call("update", path, { A1: 1 }))).toEqual([[1, 1, 1]]);
});

test("a subtotal passes over subtotals that did not change", async () => {
  const path = await put(excel([[1], [f("SUBTOTAL(9,A1:A1)", 1)], [2], [f("SUBTOTAL(9,A1:A3)", 3)]]), "xlsx");
  expect(await stored(await call("update", path, { A3: 5 }), "A4")).toBe(6);
});

test("a long chain is calculated, and a long circle is reported without harming the next calculation", async () => {
  const chain = (last) => Array.from({ length: 3000 }, (_, at) => [at === 2999 ? last : f(`A${at + 2}+1`)]);
  expect((await run("write", "/tmp/circle.xlsx", chain(f("A1")))).stderr).toContain(
    "3000 formula(s) could not be calculated",
  );
  expect(await stored(await call("write", "/tmp/chain.xlsx", chain(1)), "A1")).toBe(3000);
});

test("dates in a 1904 workbook are not calculated four years out", async () => {
  const path = await put(
    handmade(sheetOf("<row><c><v>1</v></c><c><f>YEAR(A1)</f><v>1904</v></c></row>"), {
      settings: '<workbookPr date1904="1"/>',
    }),
    "xlsx",
  );
  await call("update", path, { A1: "2024-01-05" });
  expect(await call("readRows", path)).toEqual([["2024-01-05T00:00:00.000Z", 2024]]);
});

test("a sheet whose name Excel would refuse is still calculated", async () => {
  const name = "Revenue by region, third quarter of 2024";
  const workbook = `<workbook><sheets><sheet name="${name}" r:id="r0"/></sheets></workbook>`;
  const sheet = sheetOf(`<row><c><v>2</v></c><c><f>'${name}'!A1*3</f></c></row>`);
  expect(await call("readRows", await put(handmade(sheet, { parts: { "xl/workbook.xml": workbook } })))).toEqual([
    [2, 6],
  ]);
});

test("an array formula of millions of cells is refused", async () => {
  const path = await put(handmade(sheetOf('<row><c><f t="array" ref="A1:P1000000">1</f></c></row>')));
  await expect(call("read", path)).rejects.toThrow("array formulas fill more than 3,200,000 cells");
});

test("a new spill is marked so that Excel lets it grow", async () => {
  const path = await call("write", "/tmp/spill.xlsx", [[2, f("SEQUENCE(A1)")]], { noHeader: true });
  await call("update", path, { A1: 3, C1: f("B1#*2") });
  expect((await call("readRows", path))[2]).toEqual([null, 3, 6]);
  const xml = await xmlOf(path);
  expect(xml).toMatch(/cm="1"[^>]*><f t="array" ref="B1:B3">_xlfn.SEQUENCE\(A1\)/);
  expect(xml).toMatch(/cm="1"[^>]*><f t="array" ref="C1:C3">_xlfn.ANCHORARRAY\(B1\)\*2/);
  expect((await xmlOf(path, "xl/metadata.xml")).match(/fDynamic="1"/g)).toHaveLength(1);
  expect(await schemaErrors(await fs.readBytes(path), "xlsx")).toEqual([]);
});

test("a subtotal leaves out the rows that a filter hides", async () => {
  const rows = [10, 20, 30].map((value, at) => `<row${at === 1 ? ' hidden="1"' : ""}><c><v>${value}</v></c></row>`);
  const sheet = sheetOf(`${rows.join("")}<row><c><f>SUBTOTAL(9,A1:A3)</f><v>40</v></c></row>`);
  const filter =
    '<autoFilter ref="A1:A3"><filterColumn colId="0"><filters><filter val="30"/></filters></filterColumn></autoFilter>';
  const totalIn = async (xml) =>
    (await call("readRows", await call("update", await put(handmade(xml), "xlsx"), { A1: 11 })))[3][0];
  expect(await totalIn(sheet.replace("</sheetData>", `$&${filter}`))).toBe(41);
  expect(await totalIn(sheet)).toBe(61);
});

test("a formula written through exceljs means what was typed", async () => {
  const path = await put(
    excel([
      [1, 10],
      [2, 20],
      [f("SUM(A1:A2*B1:B2)"), f("ROUND(6.7*0.15,2)")],
    ]),
    "xlsx",
  );
  expect((await call("readRows", await call("recalculate", path)))[2]).toEqual([50, 1.01]);
});

test("a call with the wrong number of arguments is refused, since Excel would not open the file", async () => {
  await expect(call("write", "/tmp/few.xlsx", [[f("1+ROUND(B1)")]])).rejects.toThrow("ROUND can't have 1 argument");
});
