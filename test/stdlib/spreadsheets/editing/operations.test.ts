import { expect, test } from "vitest";
import { Package } from "../../../../stdlib/formats/opc/package.js";
import { savePackage } from "../../../../stdlib/formats/opc/save.js";
import { plain } from "../../../support/pictures.js";
import { schemaErrors } from "../../../support/schema.js";
import { Bench, costs } from "./bench.js";

test("cells are set, filled and cleared", async () => {
  const bench = await Bench.of(costs);
  const { changes } = await bench.edit(
    { op: "set", at: "F1", rows: [[1, undefined, "x"], [{ formula: "F1+$D$2" }]] },
    { op: "fill", at: "F2:F4" },
    { op: "fill", at: "B6:C6", formula: 'MAXIFS(B2:B4,$A2:$A4,"<>Desk")' },
    { op: "set", at: "G2:G3", value: true },
    { op: "clear", at: "A3:C3", what: "all" },
  );
  expect(changes).toEqual([
    "set Costs!F1:H2",
    "filled Costs!F2:F4",
    "filled Costs!B6:C6",
    "set Costs!G2:G3",
    "cleared Costs!A3:C3",
  ]);
  const cells = await bench.cells("Costs");
  expect(cells).toMatchObject({
    F4: "=F3+$D$2 → 601",
    C6: '=_xlfn.MAXIFS(C2:C4,$A2:$A4,"<>Desk") → 70',
    G3: true,
    D5: "=SUM(D2:D4) → 270",
  });
  expect([cells.A3, (await bench.sheet("Costs")).getCell("C3").numFmt]).toEqual([undefined, undefined]);
});

test("formatting changes only what it names, and no other cell that had the style", async () => {
  const bench = await Bench.of(costs);
  await bench.edit(
    {
      op: "format",
      at: "C2",
      italic: true,
      color: "#112233",
      fill: "#ddeeff",
      font: "Georgia",
      size: 14,
      align: "center",
      wrap: true,
    },
    { op: "format", at: "A1:D2", border: { style: "medium", sides: "outline" } },
    { op: "format", at: "D", format: "0.0%", width: 30 },
    { op: "format", at: 4, hidden: true, height: 33 },
    { op: "format", at: "A", width: "fit" },
  );
  const sheet = await bench.sheet("Costs");
  expect(sheet.getCell("C2").style).toMatchObject({
    numFmt: "$0.00",
    font: { italic: true, name: "Georgia", size: 14, color: { argb: "FF112233" } },
    fill: { fgColor: { argb: "FFDDEEFF" } },
    alignment: { horizontal: "center", wrapText: true },
  });
  expect([sheet.getCell("C3").font.italic, sheet.getCell("D1").font.bold]).toEqual([undefined, true]);
  expect(["A1", "C2"].map((cell) => Object.keys(sheet.getCell(cell).border))).toEqual([["left", "top"], ["bottom"]]);
  expect([sheet.getCell("D3").numFmt, sheet.getColumn(4).numFmt, sheet.getColumn(4).width]).toEqual([
    "0.0%",
    "0.0%",
    30,
  ]);
  expect([sheet.getRow(4).hidden, sheet.getRow(4).height]).toEqual([true, 33]);
  expect(sheet.getColumn(1).width).toBeLessThan(9);
});

test("a filter hides rows, which a subtotal then passes over, until it is removed", async () => {
  const bench = await Bench.of(costs);
  await bench.edit(
    { op: "set", at: "D5", formula: "SUBTOTAL(9,D2:D4)" },
    { op: "filter", at: "A1:D5", where: { Item: ["desk", "Chair"], Price: [70, 10] } },
  );
  expect((await bench.cells("Costs")).D5).toBe("=SUBTOTAL(9,D2:D4) → 70");
  expect(bench.parts["xl/worksheets/sheet1.xml"]).toMatch(
    /<autoFilter ref="A1:D4">.*colId="2"><filters><filter val="\$10.00"/,
  );
  await bench.edit({ op: "filter", at: "A1:D4", remove: true });
  expect((await bench.cells("Costs")).D5).toBe("=SUBTOTAL(9,D2:D4) → 320");
});

test("write takes the same operations, and all that they make is valid and is listed by describe", async () => {
  const bench = new Bench();
  bench.files.set("/logo.png", await plain(40, 20).png().toBuffer());
  const rows = [1, 2, 3].map((n) => ({
    Day: `2024-01-0${n}`,
    Item: `<${n}>`,
    Cost: n * 10,
    Tax: { formula: `C${n + 1}*Rate` },
  }));
  const on = (...operations) => operations.map((operation) => ({ sheet: "Data", ...operation }));
  const series = [{ name: "Data!C1", values: "Data!C2:C4" }];
  const tests = [
    { above: 5 },
    { between: ["2024-01-01", "2024-01-02"] },
    { contains: '"' },
    { top: 1 },
    { duplicates: true },
    { formula: "$C2>5", bold: true, format: "0.0" },
    { colorScale: ["#ff0000", "#ffffff", "#00ff00"] },
    { dataBar: "#2b6cb0" },
  ];
  await bench.call(
    "writeSheets",
    { Data: rows, Charts: [] },
    {
      operations: [
        { op: "name", name: "Rate", formula: "0.2" },
        ...on(
          {
            op: "table",
            at: "A1:D4",
            name: "Spend",
            style: "TableStyleLight9",
            totals: { Cost: "sum", Tax: "average" },
          },
          ...tests.map((rule) => ({ op: "conditionalFormat", at: "Spend[Cost]", ...rule })),
          { op: "validation", at: "B2:B9", list: ["a", 'b"'] },
          { op: "validation", at: "B3", between: [1, 5], whole: true, message: "1 to 5" },
          { op: "note", at: "A2", text: "First & <last>", author: "Ann" },
          { op: "note", at: "A3", text: "Second" },
          { op: "link", at: "F1", to: "https://example.com/a b?c=1&d=2", text: "Site" },
          { op: "merge", at: "F1:G1" },
          { op: "freeze", rows: 1, columns: 2 },
          { op: "format", at: "F3", border: "thin", fill: "#eeeeee", rotate: -45, indent: 1, underline: true },
          {
            op: "print",
            area: "A1:D5",
            repeatColumns: "A",
            paper: "A4",
            pagesWide: 1,
            margin: 36,
            footer: "R&D {page}",
            header: "Q3",
            gridlines: true,
          },
          { op: "picture", at: "F5", path: "/logo.png", width: 60, alt: "Logo" },
          { op: "copySheet", name: "Copy" },
        ),
        ...["bar", "line", "area", "pie", "scatter"].map((type, at) => ({
          op: "chart",
          at: `Charts!A${at * 21 + 1}`,
          type,
          labels: "Data!A2:A4",
          series,
        })),
        { op: "deleteChart", sheet: "Charts", number: 2 },
        { op: "deletePicture", sheet: "Copy" },
        { op: "addSheet", name: "Spill", rows: [[{ formula: "SORT(Data!C2:C4,1,-1)" }]], to: 1 },
        { op: "hideSheet", sheet: "Spill" },
      ],
    },
  );
  expect(bench.warnings).toBe("");
  expect(await schemaErrors(bench.bytes, "xlsx")).toEqual([]);
  expect(await bench.call("readRows", { sheet: "Copy", offset: 4 })).toEqual([["Total", null, 60, 4, null, null]]);
  expect(await bench.call("read", { sheet: "Data" })).toMatchObject({
    links: [{ cell: "F1", url: "https://example.com/a%20b?c=1&d=2" }],
    comments: [{ cell: "A2", text: "First & <last>", author: "Ann" }, { text: "Second" }],
  });
  const { tables, charts, rules, names } = await bench.call("describe");
  expect(tables.map(({ name }) => name)).toEqual(["Spend", "Spend_2"]);
  expect(charts.map(({ type }) => type)).toEqual(["bar", "area", "pie", "scatter"]);
  expect(charts[0]).toMatchObject({
    sheet: "Charts",
    labels: "Data!$A$2:$A$4",
    series: [{ name: "Cost", values: "Data!$C$2:$C$4" }],
  });
  expect(
    rules.filter(({ kind, sheet }) => kind === "validation" && sheet === "Data").map(({ at, rule }) => `${at} ${rule}`),
  ).toEqual(['B2 B4:B9 list "a,b"""', "B3 whole 1, 5"]);
  expect(names).toContainEqual({ name: "Print_Titles", sheet: "Copy", formula: "Copy!$A:$A,Copy!$1:$1" });
  expect(Object.keys(bench.parts).filter((name) => /media|charts\//.test(name))).toHaveLength(5);
  expect(bench.parts["xl/workbook.xml"]).toContain('activeTab="1"');
});

test.each([
  [{ op: "insertRow", at: 2 }, 'operations[0].op is "insertRow". Did you mean "insertRows"?'],
  [{ op: "format", at: "A1", colour: "#000000" }, 'Did you mean "color"?'],
  [{ op: "set", sheet: "Cost", at: "A1", value: 1 }, 'Did you mean "Costs"?'],
  [{ op: "set", at: "A1:B1", rows: [[1], [2]] }, "Give only the first cell"],
  [{ op: "set", at: "A1:ZZ9999", value: 1 }, "is over 5,000,000 cells"],
  [{ op: "deleteRows", at: "C" }, '"C" names no row'],
  [{ op: "sortRows", at: "A1:D4", by: "Prize" }, 'Did you mean "Price"?'],
  [{ op: "merge", at: "A1:B1" }, "merging would hide what B1 holds"],
  [{ op: "name", name: "Q3", at: "A1" }, 'Use "_Q3"'],
  [{ op: "renameSheet", name: "a/b" }, 'Use "a-b"'],
  [{ op: "validation", at: "A1", list: ["a,b"] }, "Put it in cells"],
  [{ op: "conditionalFormat", at: "A1", formula: "A1>" }, "Excel refuses the formula"],
  [{ op: "link", at: "A1", to: "file:///c" }, "must begin with https://"],
  [
    { op: "chart", at: "F1", type: "bar", labels: "A2:A4", series: [{ values: "D1:D4" }] },
    "has 4 cells, and labels has 3",
  ],
])("refuses %j", async (operation, message) => {
  await expect((await Bench.of(costs)).edit(operation)).rejects.toThrow(message);
});

test("says when a chart covers cells, and when a sort leaves cells behind", async () => {
  const bench = await Bench.of(costs);
  await bench.edit(
    { op: "chart", at: "C3", type: "bar", labels: "A2:A4", series: [{ values: "D2:D4" }] },
    { op: "sortRows", at: "A2:A4", by: "A" },
  );
  expect(bench.warnings).toMatch(/covers what C3 holds.*\n.*cells beside Costs!A2:A4 were not sorted/);
});

test("a fault far down a large sheet, where sound rows are passed over, still stops a save", async () => {
  const bench = new Bench();
  await bench.call(
    "write",
    Array.from({ length: 1500 }, (_, n) => ({ A: n, B: `t${n}` })),
  );
  const [{ parts }, name] = [bench, "xl/worksheets/sheet1.xml"];
  const faults = [
    ['r="B1400"', 'r="B1401"', "out of order"],
    ['r="B1400"', 'r="A1400"', "out of order"],
    [/<row r="1400">.*?<\/row>/, "$&$&", "row 1400 out of order"],
    [/(?<=r="A1400" s=")\d+/, "99", "a style that"],
    ["><v>1398<", ' t="s"><v>1398<', "a shared string that"],
    ["<v>1398<", "<v>1e999<", "as its number"],
    ["<v>1398<", "<f>SUM(A1;A2)</f><v>1398<", "in A1400, which doesn't parse"],
    ["<v>1398<", '<f t="shared" ref="A1400" si="0">A1>(</f><v>1398<', "in A1400, which doesn't parse"],
    ["<v>1398<", "<f>A1</f><v>NaN<", "as its number"],
    ["t1398", "t & 1398", "XML forbids"],
  ];
  for (const [from, to, message] of faults) {
    const file = Package.open(bench.bytes, "/a.xlsx");
    file.require(name).replace(parts[name].replace(from, to));
    expect(() => savePackage(file)).toThrow(message);
  }
});
