import { expect, test } from "vitest";
import { excel, openDesk } from "../desk.js";

const { call, put, verb } = await openDesk();
const withCell = (value, adjust = (_cell, _sheet) => {}) =>
  excel(
    [
      ["Item", "Amount"],
      ["a", 1],
      ["b", value],
    ],
    (sheet) => adjust(sheet.getCell("B3"), sheet),
  );
const money = (width) => (cell, sheet) => {
  cell.numFmt = "$#,##0.00";
  sheet.getColumn(2).width = width;
};
const findingsAt = async (path) => JSON.parse((await verb("describe", { path })).data).findings ?? [];
const findings = async (content) => findingsAt(await put(content, "xlsx"));

test.each([
  [
    "error-cell",
    withCell({ formula: "B2/0", result: { error: "#DIV/0!" } }),
    withCell({ formula: "IF(B2,NA(),1)", result: { error: "#N/A" } }),
  ],
  ["formula-without-value", withCell({ formula: "B2*2" }), withCell({ formula: 'IF(B2,"",1)', result: "" })],
  ["number-as-text", withCell("1200"), withCell("01200")],
  [
    "number-as-text",
    withCell("$1,200.50"),
    excel([
      ["Item", "2024", "Order no."],
      ["a", 1, "1001"],
    ]),
  ],
  ["column-too-narrow", withCell(1234567.5, money(10)), withCell(1234567.5, money(13))],
  [
    "column-too-narrow",
    withCell(new Date("2024-12-25T10:00Z"), (cell) => (cell.numFmt = "yyyy-mm-dd hh:mm")),
    withCell(Math.PI),
  ],
  ["column-too-narrow", withCell(12345678901), withCell(12345678901, (_, sheet) => sheet.mergeCells("B3:C3"))],
])("%s is caught, and a near miss is not", async (kind, planted, nearMiss) => {
  expect(await findings(planted)).toMatchObject([{ kind, where: "Data!B3" }]);
  expect(await findings(nearMiss)).toEqual([]);
});

test("an infinite number is an error cell, and a fault of the file", async () => {
  expect(await findings(withCell(Number.POSITIVE_INFINITY))).toMatchObject([
    { kind: "invalid-package", where: "Data" },
    { kind: "error-cell", where: "Data!B3" },
  ]);
  expect(await findings(withCell("#1 seller"))).toEqual([]);
});

test("the fixes that findings give work", async () => {
  const path = await put(withCell({ formula: "B2*1234567" }, money(8)), "xlsx");
  expect((await findingsAt(path))[0].fix).toContain(`recalculate("${path}")`);
  const [{ fix }] = await findingsAt(await call("recalculate", path));
  await call("update", path, {}, { widths: JSON.parse(/widths: (\{.*?\})/.exec(fix)[1]) });
  expect(await findingsAt(path)).toEqual([]);
});

test("a leftover placeholder is found at its cell, and grep gives the cell", async () => {
  const path = await put(withCell("{{amount}}"), "xlsx");
  expect(await findingsAt(path)).toMatchObject([{ where: "Data!B3" }]);
  expect((await verb("grep", { pattern: "{{amount", path })).data).toContain("Data!B3");
});
