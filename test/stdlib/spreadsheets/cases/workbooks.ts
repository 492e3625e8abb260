import fc from "fast-check";
import { expect, test } from "vitest";
import { Package } from "../../../../stdlib/formats/opc/package.js";
import { XlsxWorkbook } from "../../../../stdlib/formats/xlsx/xlsx-workbook.js";
import { compress, writeZip, zipEntries } from "../../../../stdlib/formats/zip/zip.js";
import { needs } from "../../../support/programs.js";
import { excel, openDesk, viaLibreOffice } from "../desk.js";
import { handmade, openDocument, sheetOf } from "../handmade.js";

const { call, run, put } = await openDesk();
const grid = async (content, options?) => call("readRows", await put(content, "xlsx"), options);
const styles = (...ids) => ({
  related: [["styles", "styles.xml"]],
  parts: {
    "xl/styles.xml": `<styleSheet><cellXfs>${ids.map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
  },
});

test("reads prefixes, unnumbered cells, rich text, ISO dates and escapes", async () => {
  const sheet = `<x:worksheet><x:sheetData><x:row r='2'>
    <x:c t="inlineStr"><x:is> <x:r><x:t>a</x:t></x:r> <x:r><x:t>&amp;b_x000B_</x:t></x:r><x:rPh><x:t>hint</x:t></x:rPh></x:is></x:c>
    <x:c t="d"><x:v>2024-01-05T10:00:00</x:v></x:c><x:c r="D2" t="b"><x:v>0</x:v></x:c></x:row>
    <x:row><x:c t="e"><x:v>#N/A</x:v></x:c></x:row></x:sheetData></x:worksheet>`;
  expect(await grid(handmade(sheet))).toEqual([
    [null, null, null, null],
    ["a&b\v", "2024-01-05T10:00:00.000Z", null, false],
    ["#N/A", null, null, null],
  ]);
});

test("reads dates of both systems, times and durations", async () => {
  const sheet = sheetOf(
    '<row><c s="1"><v>1</v></c><c s="1"><v>61</v></c><c s="2"><v>0.4375</v></c><c s="3"><v>1.5</v></c></row>',
  );
  const [from1900] = await grid(handmade(sheet, styles(0, 14, 20, 46)));
  expect(from1900).toEqual(["1900-01-01T00:00:00.000Z", "1900-03-01T00:00:00.000Z", "10:30:00", "36:00:00"]);
  const [from1904] = await grid(
    handmade(sheet, { ...styles(0, 14, 20, 46), settings: '<workbookPr date1904="true"/>' }),
  );
  expect(from1904).toEqual(["1904-01-02T00:00:00.000Z", "1904-03-02T00:00:00.000Z", "10:30:00", "36:00:00"]);
});

test("a format's words don't make a number a date", async () => {
  const formats = ['0 "days"', "[Red]0.00", "0.00E+00", "#,##0\\ \\k\\m", "[$€-407]#,##0"];
  const bytes = excel([formats.map(() => 5)], (sheet) =>
    formats.map((format, at) => (sheet.getCell(1, at + 1).numFmt = format)),
  );
  expect(await grid(bytes)).toEqual([[5, 5, 5, 5, 5]]);
});

test("gives shared formulas as each cell has them", async () => {
  const first = '<c r="B1"><f t="shared" si="0" ref="B1:B2">A1*$A$1&amp;"A1"&amp;LOG10(\'Q1 A1\'!A:A)</f><v>1</v></c>';
  const sheet = sheetOf(`<row>${first}</row><row><c r="C2"><f t="shared" si="0"/><v>2</v></c></row>`);
  const { formulas } = await call("read", await put(handmade(sheet), "xlsx"), { formulas: true });
  expect(formulas.C2).toBe("B2*$A$1&\"A1\"&LOG10('Q1 A1'!B:B)");
});

test("passes over a cover, and says so", async () => {
  const bytes = excel([["Exported on Monday"]], (_, book) =>
    book.addWorksheet("Sales").addRows([
      ["a", "b"],
      [1, 2],
    ]),
  );
  const path = await put(bytes, "xlsx");
  expect((await run("read", path)).stderr).toContain('"Data" is only a cover, so "Sales" was read');
  expect((await run("read", path, { sheet: "Sales" })).stderr).toBe("");
});

test("the fast reading of plain cells agrees with the general one", () => {
  const decimal = fc.tuple(fc.bigInt(-(10n ** 17n), 10n ** 17n), fc.nat(), fc.nat(17));
  const spelt = decimal.map(([whole, fraction, digits]) => `${whole / 10n ** BigInt(digits)}.${fraction}`);
  const stored = fc.oneof(spelt, fc.double().map(String), fc.constantFrom("", "-", "1.", ".5", "1E+3", " 1", "1&#48;"));
  const texts = fc.sample(stored, { seed: 11, numRuns: 2000 });
  const valuesOf = (quote) => {
    const rows = texts.map((text, at) => `<row><c r=${quote}A${at + 1}${quote}><v>${text}</v></c></row>`);
    return new XlsxWorkbook(Package.open(handmade(sheetOf(rows.join(""))), "/a.xlsx")).sheet(0).rows;
  };
  expect(valuesOf('"')).toEqual(valuesOf("'"));
});

test("xls and ods give what xlsx gives", async (context) => {
  needs(context, "soffice");
  const rows = [
    ["Name", "Day", "N", "Ok", "Time"],
    ["Åsa  two\nlines", new Date("2024-03-10T02:30:00Z"), 1.25, true, 0.4375],
    ["007", new Date("1999-12-31"), { formula: "C2*2" }, false, { formula: "1/0" }],
  ];
  const bytes = await excel(rows, (sheet, book) => {
    sheet.getCell("E2").numFmt = "hh:mm";
    sheet.getCell("A2").note = "a comment";
    sheet.getRow(3).hidden = true;
    book.addWorksheet("Secret", { state: "hidden" }).addRows([["a"], [1]]);
  });
  const output = await viaLibreOffice(bytes, "in.xlsx", "xls", "ods");
  const expected = await grid(bytes);
  expect(expected[2]).toEqual(["007", "1999-12-31T00:00:00.000Z", 2.5, false, "#DIV/0!"]);
  for (const format of ["xls", "ods"]) {
    const path = await put(output(`in.${format}`), "bin");
    expect(await call("readRows", path), format).toEqual(expected);
    expect((await call("read", path, { formulas: true })).formulas.C3).toBe("C2*2");
    const summary = await call("describe", path);
    expect(summary.format).toBe(format);
    expect(summary.sheets.flatMap(({ findings }) => findings.map(({ kind }) => kind))).toEqual(
      expect.arrayContaining(["hidden-rows", "hidden-sheet"]),
    );
  }
});

test("names the cause when a workbook is cut short, encrypted or too large", async () => {
  const bytes = await excel([["a"]]);
  await expect(grid(bytes.subarray(0, 900))).rejects.toThrow("is damaged: its end is missing");
  await expect(grid(handmade("<worksheet><sheetData><row><c><v>1</v></c>"))).rejects.toThrow("is damaged");
  const corners = sheetOf('<row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>');
  await expect(grid(handmade(corners))).rejects.toThrow("more than 20,000,000 cells");
  const locked = Buffer.alloc(1024);
  locked.write("d0cf11e0a1b11ae1", "hex");
  locked[576] = locked.write("EncryptedPackage\0", 512, "utf16le");
  await expect(grid(locked)).rejects.toThrow(/needs a password.*unlock\(/);
});

test("reads whatever values exceljs writes", async () => {
  const text = fc.string({ unit: "grapheme", minLength: 1 }).filter((value) => !/_x|[\r\x7f]/.test(value));
  const date = fc.integer({ min: -2e9, max: 4e9 }).map((seconds) => new Date(seconds * 1000));
  const cell = fc.oneof(
    text,
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0),
    fc.boolean(),
    date,
  );
  const rows = fc.sample(fc.array(cell, { minLength: 1 }), { seed: 5, numRuns: 250 });
  const sheet = new XlsxWorkbook(Package.open(await excel(rows), "/a.xlsx")).sheet(0);
  const plain = (value) => (value instanceof Date ? value.toISOString() : (value.text ?? value));
  expect(sheet.rows.map((cells) => cells.map(plain))).toEqual(rows.map((cells) => cells.map(plain)));
});

test("a sheet of many pieces is read whole, whatever its characters and wherever a row seems to end", async () => {
  const padding = " ".repeat(100_000);
  const texts = ["plain", "ı東😀", "plain", `<![CDATA[${padding}${padding}${padding}</row>]]>`, "last"];
  const rows = texts.map(
    (text, at) =>
      `<row r="${at + 1}"><c t="inlineStr"><is><t>${text}</t></is></c><c r="B${at + 1}"><v>${at}</v></c>${padding}</row>`,
  );
  const xml = sheetOf(rows.join(""));
  for (const part of [xml, Buffer.from(`\ufeff${xml}`, "utf16le")]) {
    const { rows } = new XlsxWorkbook(Package.open(handmade("", { parts: { "xl/data.xml": part } }), "/a")).sheet(0);
    expect(rows.map(([text, n]) => `${String(text).trim()} ${n}`)).toEqual([
      "plain 0",
      "ı東😀 1",
      "plain 2",
      "</row> 3",
      "last 4",
    ]);
  }
});

test("a stored date with a space for its T keeps its wall-clock time", async () => {
  const sheet = sheetOf('<row><c t="d"><v>2024-01-05 10:00:00</v></c></row>');
  expect(await grid(handmade(sheet))).toEqual([["2024-01-05T10:00:00.000Z"]]);
});

test("an ods count that is no count is damage, and one that is too large is refused", async () => {
  const repeated = (rows, cells) =>
    openDocument(`<spreadsheet><table><table-row number-rows-repeated="${rows}">
      <table-cell number-columns-repeated="${cells}"><p>a</p></table-cell></table-row></table></spreadsheet>`);
  expect(await grid(repeated(2, 1))).toEqual([["a"], ["a"]]);
  await expect(grid(repeated("two", 1))).rejects.toThrow('something is repeated "two" times');
  await expect(grid(repeated(1e6, 1e4))).rejects.toThrow("more than 20,000,000 cells");
});

test("each repeat of an ods row or cell has its marks, its link and its formula", async () => {
  const content = `<automatic-styles><style name="up"><text-properties text-position="super"/></style></automatic-styles>
    <spreadsheet><table><table-row number-rows-repeated="2">
    <table-cell number-columns-repeated="2"><p>10<span style-name="up">6</span></p></table-cell>
    <table-cell><p><a href="https://example.com/">site</a></p></table-cell>
    <table-cell value-type="float" value="2" formula="of:=1+1"/></table-row></table></spreadsheet>`;
  const read = await call("read", await put(openDocument(content), "ods"), { headerRow: 0, formulas: true });
  expect(read.rows).toEqual(Array(2).fill({ A: "10^6", B: "10^6", C: "site", D: 2 }));
  expect([read.links.map(({ cell }) => cell), Object.keys(read.formulas)]).toEqual([
    ["C1", "C2"],
    ["D1", "D2"],
  ]);
});

test("a host that allows larger files allows them to expand further", async () => {
  const bytes = writeZip([
    ...zipEntries(handmade(sheetOf(""))),
    { ...compress("xl/media/a.bin", ""), size: 500 * 2 ** 20 },
  ]);
  await expect(grid(bytes)).rejects.toThrow("more than 400 MB (it follows limits.maxFileBytes");
  const roomy = await openDesk({ limits: { maxFileBytes: 64 * 2 ** 20 } });
  expect(await roomy.call("sheets", await roomy.put(bytes))).toEqual(["Data"]);
});
