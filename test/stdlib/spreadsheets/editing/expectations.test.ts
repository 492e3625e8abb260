import ExcelJS from "exceljs";
import { expect, test } from "vitest";
import { check } from "../../../../stdlib/spreadsheets/checks.js";
import { Bench, costs, salesTable } from "./bench.js";

const COST = "=Sales[[#This Row],[Qty]]*Sales[[#This Row],[Price]]";

test.each([
  ["append", false, (bench) => bench.call("append", [{ Item: "Rug", Qty: 10, Price: 7 }])],
  ["append", true, (bench) => bench.call("append", [{ Item: "Rug", Qty: 10, Price: 7 }])],
  ["update", false, (bench) => bench.call("update", { "Data!A4": "Rug", "Data!B4": 10, "Data!C4": 7 })],
  ["update", true, (bench) => bench.call("update", { "Data!A5": "Rug", "Data!B5": 10, "Data!C5": 7 })],
  ["insertRows", false, (bench) => bench.edit({ op: "insertRows", at: "Data!4", rows: [["Rug", 10, 7]] })],
  ["insertRows", true, (bench) => bench.edit({ op: "insertRows", at: "Data!4", rows: [["Rug", 10, 7]] })],
])(
  "a table grows under %s, fills its calculated column and keeps its totals last (totals: %s)",
  async (_, totals, add) => {
    const bench = await salesTable(totals);
    await add(bench);
    expect(bench.warnings).toBe("");
    const cells = await bench.cells("Data");
    expect(cells).toMatchObject({ A4: "Rug", D4: `${COST} → 70` });
    expect([cells.A5, cells.D5]).toEqual(
      totals ? ["Total", "=SUBTOTAL(109,Sales[Cost]) → 320"] : [undefined, undefined],
    );
    expect(await bench.cells("Sum")).toEqual({ A1: "=SUM(Sales[Cost]) → 320", B1: "=SUM(Data!B2:B4) → 17" });
    expect(bench.parts["xl/tables/table1.xml"]).toMatch(
      new RegExp(`ref="A1:D${totals ? 5 : 4}".*<autoFilter ref="A1:D4"`),
    );
  },
);

test("a total that is written under a table stays outside it, and a heading beside it joins it", async () => {
  const bench = await salesTable(false);
  await bench.call("update", { "Data!D4": { formula: "SUM(D2:D3)" }, "Data!E1": "Note" });
  expect(bench.warnings).toBe("");
  expect((await bench.call("describe")).tables[0]).toMatchObject({
    at: "A1:E3",
    columns: ["Item", "Qty", "Price", "Cost", "Note"],
  });
  await expect(bench.edit({ op: "deleteRows", at: "Data!1" })).rejects.toThrow("would lose its header row");
  await expect(bench.edit({ op: "deleteRows", at: "Data!2:3" })).rejects.toThrow("needs one row under its header");
});

test.each([2, 5])(
  "a row added at %i, just outside a sum, looks like the records and is reported, unless it is taken in",
  async (at) => {
    const row = { op: "insertRows", at, rows: [["Rug", 10, 7]] };
    const [plain, extended] = [await Bench.of(costs), await Bench.of(costs)];
    await plain.edit(row);
    expect(plain.warnings).toMatch(/just outside the range that is used by Costs!D6 \(D\d:D\d\)/);
    const sheet = await plain.sheet("Costs");
    expect([sheet.getCell(at, 3).numFmt, sheet.getCell(at, 1).font?.bold]).toEqual(["$0.00", undefined]);
    await extended.edit({ ...row, extend: true });
    expect([(await extended.cells("Costs")).D6, extended.warnings]).toEqual(["=SUM(D2:D5) → 390", ""]);
  },
);

test("append puts a record above the total, which counts it, and leaves a running total to its own row", async () => {
  const bench = await Bench.of((book) => {
    const sheet = costs(book);
    sheet.getCell("E1").value = "So far";
    sheet.fillFormula("E2:E4", "SUM(D$2:D2)", [200, 250, 320]);
  });
  await bench.call("append", [{ Item: "Rug", Qty: 10, Price: 7 }]);
  expect(await bench.cells("Costs")).toMatchObject({
    D5: "=B5*C5 → 70",
    E4: "=SUM(D$2:D4) → 320",
    E5: "=SUM(D$2:D5) → 390",
    D6: "=SUM(D2:D5) → 390",
  });
  expect(bench.warnings).toContain("Costs!D6 were extended");
});

test("append says when the total under its rows is only typed", async () => {
  const bench = await Bench.of((book) =>
    book.addWorksheet("A").addRows([
      ["Item", "Cost"],
      ["a", 1],
      ["b", 2],
      ["Total", 3],
    ]),
  );
  await bench.call("append", [{ Item: "c", Cost: 4 }]);
  expect(bench.warnings).toContain("the total in row 5 is typed");
});

test("what read gives, write stores as the same type", async () => {
  const bench = new Bench();
  const rows = [
    { Day: "2024-01-05T00:00:00.000Z", At: "2024-03-31T21:30:00-05:00", Took: "07:30:00", Zip: "02134" },
    { Day: "2024-01-06T00:00:00.000Z", At: "2024-04-01T09:00:00+02:00", Took: "34:45:00", Zip: "10001" },
  ];
  await bench.call("write", [...rows, { Day: "Total", Took: { formula: "SUM(C2:C3)" } }]);
  expect((await bench.call("read")).rows).toEqual(rows);
  expect((await bench.call("readRows"))[3][2]).toBe("42:15:00");
  await bench.call("update", { F1: "26:00:00", G1: { value: "07:30:00", format: "@" } });
  const sheet = await bench.sheet("Sheet1");
  expect([sheet.getCell("F1").numFmt, sheet.getCell("G1").value]).toEqual(["[h]:mm:ss", "07:30:00"]);
});

test("a column is widened for a figure that would not fit", async () => {
  const bench = await Bench.of(costs);
  await bench.call("update", { C2: 123456789.5 });
  expect(await check("/book.xlsx", { bytes: bench.bytes, maxFileBytes: 2 ** 25 }, [])).toEqual([]);
});

test("diff lists what changed, and not what only moved", async () => {
  const bench = await Bench.of(costs);
  expect(await bench.run("diff", ["/first.xlsx", "/book.xlsx"])).toEqual({ structure: [], cells: [], totalCells: 0 });
  await bench.edit(
    { op: "insertRows", at: 3, rows: [["Rug", 10]] },
    { op: "insertColumns", at: "A" },
    { op: "set", at: "C5", value: 2 },
    { op: "set", at: "E2", formula: "C2*D2*2" },
    { op: "format", at: "B2", bold: true },
    { op: "renameSheet", name: "Q3" },
    { op: "name", name: "Spend", at: "E6" },
    { op: "addSheet", name: "Notes", rows: [["x"]] },
  );
  const { structure, cells } = await bench.run("diff", ["/first.xlsx", "/book.xlsx"]);
  expect(structure).toEqual([
    'sheet "Notes" added, with 1 row(s)',
    'sheet "Costs" renamed to "Q3"',
    "Q3: rows inserted: 3",
    "Q3: columns inserted: A",
    "name Spend added: 'Q3'!$E$6",
    "Q3: 1 cell(s) formatted otherwise, from B2",
  ]);
  expect(cells).toEqual([
    { cell: "'Q3'!E2", before: 200, after: 400, formulaBefore: "B2*C2", formula: "C2*D2*2" },
    { cell: "'Q3'!C5", before: 1, after: 2 },
    { cell: "'Q3'!B3", before: null, after: "Rug" },
    { cell: "'Q3'!C3", before: null, after: 10 },
    { cell: "'Q3'!E3", before: null, after: 0, formulaBefore: null, formula: "C3*D3" },
    { cell: "'Q3'!E5", before: 70, after: 140, formula: "C5*D5" },
    { cell: "'Q3'!E6", before: 320, after: 590, formula: "SUM(E2:E5)" },
  ]);
});

test("a chart that exceljs dropped is a finding, but not on a new workbook made from the same upload", async () => {
  const bench = await Bench.of(costs);
  await bench.edit({ op: "chart", at: "F2", type: "bar", labels: "A2:A4", series: [{ values: "D2:D4" }] });
  const originals = [{ path: "/inbox/costs.xlsx", bytes: bench.bytes }];
  const lost = async (bytes) =>
    (await check("/out/a.xlsx", { bytes: new Uint8Array(bytes), maxFileBytes: 2 ** 25 }, originals)).filter(
      ({ kind }) => kind === "lost-content",
    );
  const [copy, fresh] = [new ExcelJS.Workbook(), new ExcelJS.Workbook()];
  costs(copy).getCell("B2").value = 3;
  fresh.addWorksheet("Costs").addRow(["Total", 320]);
  expect(await lost(await copy.xlsx.writeBuffer())).toMatchObject([
    { message: expect.stringContaining("lacks 1 chart"), fix: expect.stringContaining('edit("/inbox/costs.xlsx"') },
  ]);
  expect([await lost(await fresh.xlsx.writeBuffer()), await lost(bench.bytes)]).toEqual([[], []]);
});

test("a date with days added is shown as a date, and the days between two are not", async () => {
  const bench = await Bench.of(costs);
  const formulas = ["F1+30", "F1+B2", "DATE(2024,1,5)+1", "G1-F1"].map((formula) => ({ formula }));
  await bench.edit({ op: "set", at: "F1", rows: [["2024-01-05", ...formulas]] });
  const shown = (await bench.call("readRows"))[0].slice(6).map((value) => `${value}`.slice(0, 10));
  expect(shown).toEqual(["2024-02-04", "2024-01-07", "2024-01-06", "30"]);
});

test("a reference to another file by its path is left as it is", async () => {
  const outside = "'C:\\Plans\\[Q2 plan.xlsx]It''s B2'!B2+'https://a.example/[Q2.xlsx]Costs'!B2";
  const bench = await Bench.of((book) => {
    costs(book).getCell("F1").value = { formula: `${outside}+B2`, result: 1 };
  });
  await bench.edit({ op: "insertColumns", at: "A" });
  expect((await bench.cells("Costs")).G1).toBe(`=${outside}+C2 → 1`);
});

test("one cell is not taken for the range to sort", async () => {
  const bench = await Bench.of(costs);
  await expect(bench.edit({ op: "sortRows", at: "A1", by: "Item" })).rejects.toThrow('"A1" is one cell');
});
