import ExcelJS from "exceljs";
import { expect, test } from "vitest";
import { altered, create, edit, open, partsWith } from "./in-memory.js";

const chart = { type: "bar", labels: ["Old north", "Old south"], series: [{ name: "Sales", values: [4, 6] }] };
const DECK = await create([{ title: "Chart", chart }]);
const chartOf = (bytes) => open(bytes).parts[1].related("chart");

/** The deck with a workbook of these sheets, whose cells its series' name, labels and values refer to. */
async function deckWith(sheets, references) {
  const book = new ExcelJS.Workbook();
  for (const [name, rows] of Object.entries(sheets)) book.addWorksheet(name).addRows(rows);
  const bytes = new Uint8Array(await book.xlsx.writeBuffer());
  return altered(DECK, (deck) => {
    const part = deck.parts[1].related("chart");
    part.related("package").replace(bytes);
    for (const [at, each] of part.xml.descendants("c:f").entries()) each.text = references[at];
  });
}

async function updated(deck, labels, values, more = {}) {
  const { bytes, warnings } = await edit(deck, [{ op: "chartData", slide: 2, labels, series: [{ values }], ...more }]);
  const part = chartOf(bytes);
  const book = await new ExcelJS.Workbook().xlsx.load(part.related("package").bytes());
  const rowsOf = (sheet) =>
    Array.from(sheet.getSheetValues().slice(1), (row = []) => Array.from(row.slice(1), (cell) => cell?.result ?? cell));
  expect(partsWith(bytes, "Old south")).toEqual([]);
  return {
    sheets: Object.fromEntries(book.worksheets.map((sheet) => [sheet.name, rowsOf(sheet)])),
    references: part.xml.descendants("c:f").map(({ text }) => text),
    warnings: [...warnings].join(" "),
  };
}

const DOWN = ["'Q2 data'!$B$1", "'Q2 data'!$A$2:$A$3", "'Q2 data'!$B$2:$B$3"];
const WORKED = await deckWith(
  {
    "Q2 data": [
      ["Region", "Sales"],
      ["Old north", 4],
      ["Old south", 6],
      ["Total", { formula: "SUM(B2:B3)", result: 10 }],
    ],
    Notes: [["From the ledger"]],
  },
  DOWN,
);

test("new figures go in the old cells, and the workbook's formulas and other sheets stay", async () => {
  const { sheets, references, warnings } = await updated(WORKED, ["East", "West"], [7, 8]);
  expect(sheets).toEqual({
    "Q2 data": [
      ["Region", "Sales"],
      ["East", 7],
      ["West", 8],
      ["Total", 15],
    ],
    Notes: [["From the ledger"]],
  });
  expect(references).toEqual(DOWN);
  expect(warnings).toMatch(/other cells, on \["Q2 data","Notes"\], which are kept/);
});

test("data that lies in rows grows along them", async () => {
  const rows = [["", "Old north", "Old south"], ["Sales", 4, 6], [], ["Checked"]];
  const deck = await deckWith({ S: rows }, ["S!$A$2", "S!$B$1:$C$1", "S!$B$2:$C$2"]);
  const { sheets, references } = await updated(deck, ["A", "B", "C"], [1, 2, 3]);
  expect(sheets.S).toEqual([["", "A", "B", "C"], ["Sales", 1, 2, 3], [], ["Checked"]]);
  expect(references).toEqual(["S!$A$2", "S!$B$1:$D$1", "S!$B$2:$D$2"]);
});

test("data that would overwrite other cells gets a sheet of its own", async () => {
  const { sheets, references, warnings } = await updated(WORKED, ["A", "B", "C"], [1, 2, 3]);
  expect(sheets["Q2 data"][3][0]).toBe("Total");
  expect(sheets.ChartData.slice(1)).toEqual([
    ["A", 1],
    ["B", 2],
    ["C", 3],
  ]);
  expect(references[2]).toBe("ChartData!$B$2:$B$4");
  expect(warnings).toContain('on the sheet "ChartData"');
});

test("keepWorkbook: false leaves only the new data", async () => {
  const { sheets, warnings } = await updated(WORKED, ["A"], [1], { keepWorkbook: false });
  expect([Object.keys(sheets), warnings]).toEqual([["Sheet1"], ""]);
});

test("series fill the old columns in order, and go on beside them", async () => {
  const series = ["Before", "Sales", "Next"].map((name, at) => ({ name, values: [at, at + 10] }));
  const { sheets } = await updated(WORKED, ["A", "B"], [], { series });
  expect(sheets["Q2 data"]).toEqual([
    ["Region", "Before", "Sales", "Next"],
    ["A", 0, 1, 2],
    ["B", 10, 11, 12],
    ["Total", 10],
  ]);
});
