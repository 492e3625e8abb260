// What the model is told of an edit: every warning is true of the file that was written.
import { expect, test } from "vitest";
import { Bench, costs } from "./bench.js";

/** Sorting calculates what the operations before it have reached. */
const CALCULATE = { op: "sortRows", at: "Costs!A1:D4", by: "Item" };
const differences = (bench) => bench.run("diff", ["/first.xlsx", "/book.xlsx"]);

test.each([
  ["replaced", { op: "set", at: "F2", value: 1 }, /^$/],
  ["mended by way of its input", { op: "set", at: "G2", value: 1 }, /^$/],
  ["deleted", { op: "deleteColumns", at: "F" }, /^$/],
  ["moved", { op: "insertRows", at: 1 }, /1 formula.*\n {2}Costs!F3 "=1\/G3": it gives #DIV/],
  ["renamed", { op: "renameSheet", name: "Spend" }, /1 formula.*\n {2}Spend!F2 /],
])("an error that is %s by a later operation is reported as it ends up", async (_, later, warnings) => {
  const bench = await Bench.of(costs);
  await bench.edit({ op: "set", at: "F2", formula: "1/G2" }, CALCULATE, later);
  expect(bench.warnings).toMatch(warnings);
});

test("a lost reference that the same edit mends is not reported", async () => {
  const bench = await Bench.of(costs);
  await bench.edit({ op: "deleteColumns", at: "C" }, { op: "fill", at: "C2:C4", formula: "B2*2" });
  expect([bench.warnings, (await bench.cells("Costs")).C5]).toEqual(["", "=SUM(C2:C4) → 16"]);
});

test.each([
  [{ op: "insertColumns", at: "B" }, true],
  [{ op: "deleteColumns", at: "B" }, true],
  [{ op: "insertColumns", at: "A" }, false],
  [{ op: "insertColumns", at: "D" }, false],
  [{ op: "insertRows", at: 3 }, false],
])("after %j, a lookup's typed column number is reported: %s", async (operation, isReported) => {
  const bench = await Bench.of((book) => {
    costs(book).getCell("H9").value = { formula: 'ROUND(VLOOKUP("Lamp",A2:D4,3,FALSE),2)' };
  });
  await bench.edit(operation);
  expect(bench.warnings.includes("was in Costs!H9: as in Excel, the number typed in a lookup")).toBe(isReported);
});

test("a value that is written behind a chart is reported, and a total of a spill is no stray record", async () => {
  const bench = await Bench.of(costs);
  await bench.edit(
    { op: "set", at: "F1", formula: "SORT(D2:D4)" },
    { op: "set", at: "F4", formula: "SUM(F1#)" },
    { op: "chart", at: "A7:F20", type: "bar", labels: "A2:A4", series: [{ values: "F1:F3" }] },
  );
  expect(bench.warnings).toBe("");
  await bench.call("update", { A6: "above", G7: "beside", A21: "under" });
  expect(bench.warnings).toBe("");
  await bench.call("update", { B7: "behind" });
  expect(bench.warnings).toContain("Costs!B7 lies behind a chart");
});

test("diff takes a sort for one difference, also beside a new column", async () => {
  const bench = await Bench.of(costs);
  await bench.edit({ op: "sortRows", at: "A1:D5", by: "Qty", descending: true });
  const sorted = await differences(bench);
  expect(sorted).toEqual({ structure: ["Costs: rows moved or sorted: 2:3"], cells: [], totalCells: 0 });
  await bench.edit({ op: "insertColumns", at: "B", columns: [["Code", "x", "y", "z"]] });
  const { structure, cells } = await differences(bench);
  expect(structure).toEqual([...sorted.structure, "Costs: columns inserted: B"]);
  expect(cells.map(({ after }) => after)).toEqual(["Code", "x", "y", "z"]);
});

test("diff passes over rules, charts and names that only followed, and finds a change among rows that are alike", async () => {
  const bench = await Bench.of(costs);
  await bench.edit(
    { op: "conditionalFormat", at: "D2:D4", formula: "$B2>1" },
    { op: "name", name: "Spend", at: "D2:D4" },
    { op: "chart", at: "F2", type: "bar", labels: "A2:A4", series: [{ values: "D2:D4" }] },
    { op: "set", at: "A7:A12", value: "open" },
  );
  bench.files.set("/first.xlsx", bench.bytes);
  await bench.call("update", { A8: "done" });
  expect(await differences(bench)).toMatchObject({ structure: [], cells: [{ cell: "Costs!A8", before: "open" }] });
  await bench.call("update", { A8: "open" });
  await bench.edit({ op: "deleteRows", at: 4 }, { op: "conditionalFormat", at: "B2:B3", top: 1 });
  expect(await differences(bench)).toMatchObject({
    structure: ["Costs: rows deleted: 4", "conditionalFormat on Costs added: B2:B3 top10"],
    cells: [{ cell: "Costs!D4", before: 320, after: 250, formula: "SUM(D2:D3)" }],
  });
});

test("diff says which rows and columns were hidden or shown, and passes over those that only moved", async () => {
  const bench = await Bench.of(costs);
  const hide = (at, hidden = true) => ({ op: "format", at, hidden });
  await bench.edit(hide("2:2"), hide("4:4"), hide("B:B"));
  bench.files.set("/first.xlsx", bench.bytes);
  await bench.edit(hide("2:2", false), hide("3:3"), hide("B:B", false), hide("C:C"), { op: "insertRows", at: 1 });
  expect((await differences(bench)).structure.filter((line) => /hidden|shown/.test(line))).toEqual([
    "Costs: rows hidden: 4",
    "Costs: rows shown: 3",
    "Costs: columns hidden: C",
    "Costs: columns shown: B",
  ]);
});

test("diff knows a moved column by its heading, though one of its cells changed", async () => {
  const bench = await Bench.of(costs);
  await bench.edit({ op: "set", at: "B2", value: 3 }, { op: "moveColumns", at: "B", before: "A" });
  const { structure, cells } = await differences(bench);
  expect(structure).toEqual(["Costs: columns moved or sorted: A:B"]);
  expect(cells.map(({ cell }) => cell)).toEqual(["Costs!A2", "Costs!D2", "Costs!D5"]);
});
