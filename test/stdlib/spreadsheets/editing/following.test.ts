import { expect, test } from "vitest";
import { zipped } from "../../../support/zipped.js";
import { handmade, links, sheetOf } from "../handmade.js";
import { Bench, costs, salesTable } from "./bench.js";

const CHART = {
  op: "chart",
  at: "Costs!F2",
  type: "pie",
  labels: "A2:A4",
  series: [{ name: "Costs!D1", values: "D2:D4" }],
};
const values = (chart: string) => Array.from(chart.matchAll(/<c:(?:f|v)>([^<]*)/g), ([, text]) => text).join(" ");

/** A workbook in which one of everything points at the costs. */
async function furnished() {
  const bench = await Bench.of((book) => {
    const sheet = costs(book);
    sheet.mergeCells("A7:C7");
    sheet.autoFilter = "A1:D4";
    sheet.views = [{ state: "frozen", ySplit: 1, xSplit: 1 }];
    sheet.getColumn(3).width = 22;
    sheet.pageSetup.printArea = "A1:D5";
    sheet.getCell("A4").note = "Second-hand";
    sheet.getCell("B4").dataValidation = { type: "list", formulae: ["$B$2:$B$4"] };
    sheet.addConditionalFormatting({
      ref: "D2:D4",
      rules: [{ type: "expression", formulae: ["$B2>$C$4"], priority: 1, style: {} }],
    });
    book.definedNames.add("Costs!$D$2:$D$4", "Spend");
    book
      .addWorksheet("Sum")
      .addRow([{ formula: "SUM(Spend)" }, { formula: "Costs!D4+COUNT(Costs!B:B)" }, { formula: "ROW(Costs!A5)" }]);
  });
  await bench.edit(CHART, { op: "link", at: "Sum!A3", to: "Costs!D5" });
  return bench;
}

test("everything follows an inserted row and column, and comes back when they are deleted", async () => {
  const bench = await furnished();
  const [costsBefore, sumBefore, summary] = [
    await bench.cells("Costs"),
    await bench.cells("Sum"),
    await bench.call("describe"),
  ];
  await bench.edit(
    { op: "insertRows", sheet: "Costs", at: 3, rows: [["Rent", 1, 950]] },
    { op: "insertColumns", sheet: "Costs", at: "B" },
  );
  expect(bench.warnings).toBe("");
  expect(await bench.cells("Costs")).toMatchObject({ E3: "=C3*D3 → 950", E5: "=C5*D5 → 70", E6: "=SUM(E2:E5) → 1270" });
  expect(await bench.cells("Sum")).toMatchObject({
    A1: "=SUM(Spend) → 1270",
    B1: "=Costs!E5+COUNT(Costs!C:C) → 74",
    C1: "=ROW(Costs!A6) → 6",
  });
  const sheet = await bench.sheet("Costs");
  expect([sheet.model.merges, sheet.autoFilter, sheet.pageSetup.printArea, sheet.getColumn(4).width]).toEqual([
    ["A8:D8"],
    "A1:E5",
    "A1:E6",
    22,
  ]);
  expect([sheet.getCell("D3").numFmt, sheet.getCell("C5").dataValidation.formulae]).toEqual(["$0.00", ["$C$2:$C$5"]]);
  const { parts } = bench;
  expect(parts["xl/worksheets/sheet1.xml"]).toMatch(/sqref="E2:E5".*<formula>\$C2&gt;\$D\$5</);
  expect(parts["xl/worksheets/sheet2.xml"]).toContain('location="Costs!E6"');
  expect(parts["xl/comments1.xml"]).toContain('ref="A5"');
  expect(parts["xl/drawings/vmlDrawing1.vml"]).toContain("<x:Row>4</x:Row>");
  expect(parts["xl/drawings/drawing1.xml"]).toContain("<xdr:from><xdr:col>6</xdr:col>");
  expect(values(parts["xl/charts/chart1.xml"])).toBe(
    "Costs!$E$1 Cost Costs!$A$2:$A$5 Desk Rent Lamp Chair Costs!$E$2:$E$5 200 950 50 70",
  );

  await bench.edit({ op: "deleteRows", sheet: "Costs", at: 3 }, { op: "deleteColumns", sheet: "Costs", at: "B" });
  expect([await bench.cells("Costs"), await bench.cells("Sum")]).toEqual([costsBefore, sumBefore]);
  expect({ ...(await bench.call("describe")), bytes: 0 }).toEqual({ ...summary, bytes: 0 });
});

test("a reference to what was deleted is #REF! and reported, and the deleted words are gone from the file", async () => {
  const bench = await furnished();
  const { warnings } = await bench.edit({ op: "deleteRows", at: "Costs!4" });
  expect(warnings[0]).toMatch(/#REF! now stands for something deleted in Sum!B1, a rule on Costs\./);
  expect(await bench.cells("Sum")).toMatchObject({
    A1: "=SUM(Spend) → 250",
    B1: "=Costs!#REF!+COUNT(Costs!B:B) → #REF!",
  });
  expect(JSON.stringify(bench.parts)).not.toMatch(/Chair|Second-hand|dataValidation/);
});

test("a rule whose first cell is deleted goes on meaning each cell's own row", async () => {
  const bench = await furnished();
  await bench.edit({ op: "deleteRows", at: "Costs!2" });
  expect((await bench.call("describe")).rules[0]).toMatchObject({ at: "D2:D3", rule: "expression $B2>$C$3" });
});

test("a renamed, moved, copied or deleted sheet is followed", async () => {
  const bench = await furnished();
  await bench.edit(
    { op: "renameSheet", sheet: "Costs", name: "Q3's" },
    { op: "copySheet", sheet: "Q3's", name: "Q4" },
    { op: "moveSheet", sheet: "Sum", to: 1 },
    { op: "set", at: "Q4!B2", value: 3 },
  );
  const { charts, names, sheets } = await bench.call("describe");
  expect(sheets.map(({ name }) => name)).toEqual(["Sum", "Q3's", "Q4"]);
  expect(charts.map(({ series }) => series[0].values)).toEqual(["'Q3''s'!$D$2:$D$4", "'Q4'!$D$2:$D$4"]);
  expect(names.filter(({ name }) => name === "Print_Area").map(({ sheet }) => sheet)).toEqual(["Q3's", "Q4"]);
  expect([values(bench.parts["xl/charts/chart1.xml"]), values(bench.parts["xl/charts/chart2.xml"])]).toEqual([
    expect.stringMatching(/200 50 70$/),
    expect.stringMatching(/300 50 70$/),
  ]);
  await bench.edit({ op: "deleteSheet", sheet: "Q3's" });
  expect(await bench.cells("Sum")).toMatchObject({ A1: "=SUM(Spend) → #REF!", C1: "=ROW(#REF!) → #REF!" });
  expect(Object.keys(bench.parts).filter((name) => /chart\d|comments/.test(name))).toHaveLength(2);
});

test("a sum across sheets keeps those that are left", async () => {
  const bench = await Bench.of((book) => {
    for (const [at, name] of ["Jan", "Feb", "Mar"].entries()) book.addWorksheet(name).addRow([10 ** at]);
    book.addWorksheet("Sum").addRow([{ formula: "SUM(Jan:Mar!A1)" }]);
  });
  await bench.edit({ op: "deleteSheet", sheet: "Mar" }, { op: "renameSheet", sheet: "Jan", name: "Month 1" });
  expect(await bench.cells("Sum")).toEqual({ A1: "=SUM('Month 1:Feb'!A1) → 11" });
  await bench.edit({ op: "insertRows", sheet: "Feb", at: 1 });
  expect(bench.warnings).toContain("across several sheets");
});

test("rows that move or are sorted within a sum leave it whole, and take their notes along", async () => {
  const bench = await furnished();
  await bench.edit({ op: "moveRows", sheet: "Costs", at: 4, before: 2 });
  expect(await bench.cells("Costs")).toMatchObject({ A2: "Chair", D2: "=B2*C2 → 70", D5: "=SUM(D2:D4) → 320" });
  expect((await bench.cells("Sum")).B1).toContain("=Costs!D2+");
  await bench.edit(
    { op: "sortRows", at: "Costs!A1:D5", by: "Cost", descending: true },
    { op: "moveColumns", sheet: "Costs", at: "C", before: "B" },
  );
  expect(await bench.cells("Costs")).toMatchObject({
    A1: "Item",
    A2: "Desk",
    A3: "Chair",
    B3: 70,
    D3: "=C3*B3 → 70",
    A5: "Total",
  });
  expect(bench.parts["xl/comments1.xml"]).toContain('ref="A3"');
});

test("a table's columns are followed as they are added, renamed, moved and deleted", async () => {
  const bench = await salesTable(true);
  await bench.edit(
    { op: "insertColumns", at: "Data!B", columns: [["Item"]] },
    { op: "set", at: "Data!E1", value: "Net [€]" },
    { op: "moveColumns", at: "Data!D", before: "C" },
    { op: "table", at: "Sales", name: "Orders" },
  );
  expect((await bench.call("describe")).tables).toEqual([
    {
      name: "Orders",
      sheet: "Data",
      at: "A1:E4",
      columns: ["Item", "Item2", "Price", "Qty", "Net [€]"],
      hasTotals: true,
    },
  ]);
  expect(await bench.cells("Sum")).toEqual({ A1: "=SUM(Orders[Net '[€']]) → 250", B1: "=SUM(Data!D2:D3) → 7" });
  await bench.edit(
    { op: "copySheet", sheet: "Data", name: "Copy" },
    { op: "table", at: "Orders_2", remove: true },
    { op: "deleteColumns", at: "Data!C" },
  );
  expect((await bench.cells("Data")).D2).toBe("=Orders[[#This Row],[Qty]]*#REF! → #REF!");
  expect(await bench.cells("Copy")).toMatchObject({ E3: "=$D3*$C3 → 50", E4: "=SUBTOTAL(109,Copy!$E$2:$E$3) → 250" });
});

const SPARKLINES = `<extLst><ext uri="{05C60535-1F16-4fd2-B633-F4F36F0B64E0}" xmlns:a="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main" xmlns:b="http://schemas.microsoft.com/office/excel/2006/main">
  <a:sparklineGroups><a:sparklineGroup><a:sparklines><a:sparkline><b:f>Data!A2:A3</b:f><b:sqref>B5</b:sqref></a:sparkline></a:sparklines></a:sparklineGroup></a:sparklineGroups></ext></extLst>`;

/** Figures in A1:A3, a fixed array in C2:C3, a sparkline in B5, and a pivot table of the figures in E7:F9. */
function withPivot() {
  const rows = `<row r="1"><c r="A1" t="inlineStr"><is><t>N</t></is></c></row>
    <row r="2"><c r="A2"><v>1</v></c><c r="C2"><f t="array" ref="C2:C3">A2:A3*2</f><v>2</v></c></row><row r="3"><c r="A3"><v>2</v></c><c r="C3"><v>4</v></c></row>`;
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const parts = {
    "xl/_rels/data.xml.rels": links(["pivotTable", "pivot.xml"]),
    "xl/pivot.xml": `<pivotTableDefinition ${main} name="ByN"><location ref="E7:F9"/></pivotTableDefinition>`,
    "xl/_rels/pivot.xml.rels": links(["pivotCacheDefinition", "cache.xml"]),
    "xl/cache.xml": `<pivotCacheDefinition ${main}><cacheSource type="worksheet"><worksheetSource ref="A1:A3" sheet="Data"/></cacheSource></pivotCacheDefinition>`,
  };
  return Bench.from(
    handmade(`<worksheet ${main}><sheetData>${rows}</sheetData>${SPARKLINES}</worksheet>`, {
      parts,
      related: [["pivotCacheDefinition", "cache.xml"]],
    }),
  );
}

test("arrays, sparklines and pivot tables follow, and a pivot table refreshes only if its source changed", async () => {
  const bench = await withPivot();
  await bench.edit({ op: "set", at: "H1", value: 1 });
  expect(bench.parts["xl/cache.xml"] + bench.warnings).not.toContain("refresh");
  await bench.edit({ op: "insertRows", at: 2 }, { op: "renameSheet", name: "In" });
  expect(bench.warnings).toContain("the pivot table ByN on In will refresh");
  const { parts } = bench;
  expect(parts["xl/cache.xml"]).toMatch(/refreshOnLoad="1".*ref="A1:A4" sheet="In"/);
  expect(parts["xl/pivot.xml"]).toContain('ref="E8:F10"');
  expect(parts["xl/data.xml"]).toMatch(/ref="C3:C4">A3:A4\*2<.*In!A3:A4<\/b:f><b:sqref>B6</s);
  await bench.edit({ op: "deleteColumns", at: "B" });
  expect(bench.parts["xl/data.xml"]).not.toContain("extLst");
});

test("a deleted row leaves no copy in a pivot table's cache", async () => {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const linking = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"';
  const row = (text, at) => `<row r="${at + 1}"><c t="inlineStr"><is><t>${text}</t></is></c></row>`;
  const listing = links(["pivotCacheRecords", "records.xml"]);
  const parts = {
    "xl/cache.xml": `<pivotCacheDefinition ${main} ${linking} r:id="${listing.match(/Id="(\w+)"/)[1]}" recordCount="2">
      <cacheSource type="worksheet"><worksheetSource ref="A1:A3" sheet="Data"/></cacheSource><cacheFields>
      <cacheField name="Who"><sharedItems><s v="Voss"/><s v="Birch"/></sharedItems></cacheField></cacheFields></pivotCacheDefinition>`,
    "xl/_rels/cache.xml.rels": listing,
    "xl/records.xml": `<pivotCacheRecords ${main}><r><x v="0"/><n v="81250"/></r></pivotCacheRecords>`,
  };
  const sheet = sheetOf(["Who", "Voss", "BIRCH"].map(row).join(""));
  const bench = await Bench.from(handmade(sheet, { parts, related: [["pivotCacheDefinition", "cache.xml"]] }));
  await bench.edit({ op: "deleteRows", at: 2 });
  expect(Object.values(bench.parts).join()).not.toMatch(/Voss|81250|records\.xml/);
  expect(bench.parts["xl/cache.xml"]).toMatch(/saveData="0".*<s v="\(removed 1\)"\/><s v="Birch"\/>/s);
});

test.each([
  ["a calculated item", '<worksheetSource ref="A1:A3" sheet="Data"/>', '<s v="Both" f="1"/>'],
  [
    "the items of its other ranges, and their names",
    `<consolidation><pages><page><pageItem name="Item1"/></page></pages><rangeSets>
      <rangeSet ref="A1:A3" sheet="Data"/><rangeSet ref="A4:A5" sheet="Data"/></rangeSets></consolidation>`,
    '<s v="Moss"/><s v="Item1"/>',
  ],
])("a pivot table whose source is edited keeps %s", async (_, source, kept) => {
  const cache = `<pivotCacheDefinition xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
    <cacheSource type="${source.match(/worksheet|consolidation/)}">${source}</cacheSource><cacheFields>
    <cacheField name="Who"><sharedItems><s v="Voss"/>${kept}</sharedItems></cacheField></cacheFields></pivotCacheDefinition>`;
  const row = (text, at) => `<row r="${at + 1}"><c t="inlineStr"><is><t>${text}</t></is></c></row>`;
  const sheet = sheetOf(["Who", "Voss", "Birch", "Who", "Moss"].map(row).join(""));
  const bench = await Bench.from(
    handmade(sheet, { parts: { "xl/cache.xml": cache }, related: [["pivotCacheDefinition", "cache.xml"]] }),
  );
  await bench.edit({ op: "set", at: "A2", value: "Ash" });
  expect(bench.parts["xl/cache.xml"]).toContain(`<s v="(removed 1)"/>${kept}`);
});

test.each([
  [{ op: "insertRows", at: 3 }, "cut through the array formula in C2:C3"],
  [{ op: "deleteColumns", at: "F" }, "cut through the pivot table ByN in E7:F9"],
  [{ op: "deleteRows", at: 1 }, "can't do without its header row"],
  [{ op: "set", at: "E8", value: 1 }, "is filled by the pivot table ByN"],
  [{ op: "sortRows", at: "A2:C3", by: "A" }, "would tear the array formula"],
  [{ op: "insertRows", at: 1, count: 1_048_575 }, "push cells off the sheet"],
  [{ op: "deleteSheet" }, "needs one visible sheet"],
])("what can't follow is refused, and nothing is written: %j", async (operation, message) => {
  const bench = await withPivot();
  const { bytes } = bench;
  await expect(bench.edit({ op: "set", at: "H1", value: 1 }, operation)).rejects.toThrow(
    new RegExp(`^operations\\[1\\] \\(${operation.op}\\): .*${message}`),
  );
  expect(bench.bytes).toBe(bytes);
});

test("a sheet with prefixes, unnumbered rows and comments is edited like any other", async () => {
  const sheet = `<x:worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><x:sheetData><!-- </x:row> -->
    <x:row><x:c><x:v>1</x:v></x:c><x:c><x:v>2</x:v></x:c></x:row><x:row/><x:row><x:c r='B3'><x:f>A1+B1</x:f><x:v>3</x:v></x:c></x:row></x:sheetData></x:worksheet>`;
  const bench = await Bench.from(zipped({ ...(await Bench.from(handmade(sheetOf("")))).parts, "xl/data.xml": sheet }));
  await bench.edit(
    { op: "insertRows", at: 1, rows: [["a"]] },
    { op: "insertColumns", at: "B" },
    { op: "set", at: "A2", value: 5 },
  );
  expect(await bench.call("readRows")).toEqual([
    ["a", null, null],
    [5, null, 2],
    [null, null, null],
    [null, null, 7],
  ]);
  expect(bench.parts["xl/data.xml"]).not.toMatch(/<(c|row|v)\b/);
});

test("a sort names a formula outside that points at one of its rows, but not a sum of them all", async () => {
  const sorted = async (formula) => {
    const bench = await Bench.from(handmade(sheetOf("")));
    await bench.edit({ op: "set", at: "A1", rows: [[3, null, { formula }], [1], [2], [9]] });
    await bench.edit({ op: "sortRows", at: "A1:A4", by: "A", header: false });
    return bench.warnings;
  };
  for (const formula of ["A2*2", "SUM(A1:A2)"]) expect(await sorted(formula)).toMatch(/C1: .*another record/);
  for (const formula of ["SUM(A1:A4)", "A4*2"]) expect(await sorted(formula)).not.toContain("another record");
});
