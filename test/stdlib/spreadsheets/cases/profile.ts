import { expect, test } from "vitest";
import { excel, openDesk } from "../desk.js";

const { call, put, verb } = await openDesk();
const HEAD = ["Customer", "Region", "Day", "Amount"];
const date = (day) => new Date(Date.UTC(2024, 0, day));
const ROWS = [
  ["Acme", "North", date(15), 10],
  ["Bolt", "South", date(16), 25],
  ["Cask", "North", date(17), 40],
];
const withRows = (...rows) => excel([HEAD, ...ROWS, ...rows]);
const withCell = (column, value) => withRows(["Dune", "South", date(18), 7].with(column, value));
const findings = async (content) =>
  (await call("describe", await put(content, "xlsx"))).sheets.flatMap((sheet) => sheet.findings);

test.each([
  ["duplicate-rows", 5, withRows(ROWS[0]), withRows(ROWS[0].with(3, 11))],
  ["totals-rows", 5, withRows(["Total", null, null, 75]), withRows(["Total", "North", date(18), 7])],
  [
    "totals-rows",
    5,
    withRows(["North total", null, null, 50], ["Dune", "South", date(18), 7]),
    withCell(0, "Total Wine"),
  ],
  ["totals-rows", 5, withRows([null, null, null, 75]), withCell(3, 75)],
  ["totals-rows", 2, "Firm,Sales\nTotal,16\nShell,7\nBP,9", "Firm,Sales\nTotal,5\nShell,7\nBP,9"],
  ["trailing-notes", 6, withRows([], ["Source: ledger"]), withRows(["Dune"])],
  ["repeated-headers", 5, withRows(HEAD, ROWS[0].with(3, 1)), withCell(0, "Customer")],
  [
    "numbers-as-text",
    5,
    withCell(3, "1,200.50"),
    excel([
      ["Zip", "N"],
      ["08123", 1],
      ["90210", 2],
    ]),
  ],
  ["currency-signs", 5, withCell(3, "$7"), withCell(0, "$7 Store")],
  ["mixed-date-formats", 5, withCell(2, "18 Jan 2024"), withCell(2, new Date("2024-01-18T10:00Z"))],
  [
    "dates-as-text",
    2,
    excel([
      ["Day", "N"],
      ["2024-01-05", 1],
    ]),
    excel([
      ["Build", "N"],
      ["1.2.10", 1],
    ]),
  ],
  ["dates-as-numbers", 2, "Due date,N\n45306,1", "Paid to date,N\n45306,1"],
  ["repeated-headers", 2, "Item,Mass\n,kg\nx,1", "Item,Mass\ny,\nx,1"],
  ["ambiguous-dates", 5, withCell(2, "01/02/2024"), withCell(2, null)],
  ["ambiguous-numbers", 5, withCell(3, "1.234"), withCell(3, 1.234)],
  ["inconsistent-spelling", 5, withCell(1, " north"), withCell(1, "Northwest")],
  ["inconsistent-spelling", 5, withCell(1, "North."), withCell(1, "North...")],
  ["placeholders", 5, withCell(3, "n/a"), withCell(1, "NA")],
  ["stray-values", 5, withCell(3, "pending"), withCell(3, null)],
  ["error-values", 5, withCell(3, { error: "#N/A" }), withCell(0, "#N/A")],
  ["formulas-without-values", 5, withCell(3, { formula: "NOSUCH(D2)" }), withCell(3, { formula: "D2*2" })],
  ["mixed-currencies", 2, "A,B\nx,$1\ny,€2", "A,B\nx,1\ny,2"],
  ["extra-cells", 3, "A,B\nx,1\ny,2,5\nz,3\nv,4", "A,B\nx,1\ny,2,\nz,3"],
  ["no-header", 1, "x,1\ny,2", "x,n\ny,2"],
  [
    "hidden-rows",
    3,
    excel([HEAD, ...ROWS], (sheet) => (sheet.getRow(3).hidden = true)),
    excel([["Title"], HEAD, ...ROWS], (sheet) => (sheet.getRow(1).hidden = true)),
  ],
  [
    "hidden-sheet",
    2,
    excel([HEAD], (_, book) => book.addWorksheet("H", { state: "hidden" }).addRows([HEAD, ...ROWS])),
    excel([HEAD], (_, book) => book.addWorksheet("H", { state: "hidden" })),
  ],
])("%s at row %i is caught, and a near miss is not", async (kind, row, planted, nearMiss) => {
  expect(await findings(planted)).toMatchObject([{ kind, row }]);
  expect(await findings(nearMiss)).toEqual([]);
});

const MESSY = `Orders export

Order,Region,Day,Amount,Share
001,North,2024-01-15,"$1,200.50",7%
002,north ,01/16/2024,300,10%
003,North,2024-01-17,n/a,
004,South,2024-01-18,(50),1.5%
004,South,2024-01-18,(50),1.5%
Total,,,1400.5,

* Figures are provisional
`;

test("read mends values, sets aside what is no record, and reports each kind of change", async () => {
  const { rows, changes, findings } = await call("read", await put(MESSY));
  expect(rows.slice(0, 4).map(Object.values)).toEqual([
    ["001", "North", "2024-01-15T00:00:00.000Z", 1200.5, 0.07],
    ["002", "North", "2024-01-16T00:00:00.000Z", 300, 0.1],
    ["003", "North", "2024-01-17T00:00:00.000Z", null, null],
    ["004", "South", "2024-01-18T00:00:00.000Z", -50, 0.015],
  ]);
  expect(rows).toHaveLength(5);
  expect(changes.map(({ kind, column, count, row }) => [kind, column, count, row])).toEqual([
    ["totals-rows", undefined, 1, 9],
    ["trailing-notes", undefined, 1, 11],
    ["inconsistent-spelling", "Region", 1, 5],
    ["mixed-date-formats", "Day", 1, 5],
    ["currency-signs", "Amount", 1, 4],
    ["placeholders", "Amount", 1, 6],
    ["numbers-as-text", "Share", 4, 4],
  ]);
  expect(findings.map(({ kind }) => kind)).toEqual(["duplicate-rows"]);
});

test("notes are quoted whole, since they may hold the rule for counting", async () => {
  const notes = [
    "Note: cancelled orders are listed but are not revenue. Refunds reduce revenue in the month paid.",
    "Source: ledger",
  ];
  const [{ message }] = await findings(withRows([], [notes[0]], [notes[1]]));
  for (const note of notes) expect(message).toContain(note);
});

test("keep and clean: false give every row as it is", async () => {
  const { rows, setAside, changes } = await call("read", await put(MESSY), { clean: false, keep: ["totals", "notes"] });
  expect(rows.map((row) => row.Amount)).toEqual(["$1,200.50", 300, "n/a", -50, -50, 1400.5, null]);
  expect([rows[1].Region, setAside, changes]).toEqual(["north ", [], []]);
});

test("drop leaves out only the rows that it names", async () => {
  const result = await call("read", await put(MESSY), { clean: true, drop: ["totals", "notes", "duplicates"] });
  expect(result.rows.map((row) => row.Order)).toEqual(["001", "002", "003", "004"]);
  expect(result.findings).toEqual([]);
});

test("describe gives each column's type, empty cells and range, without the totals row", async () => {
  const path = await put(MESSY);
  const [{ profile }] = (await call("describe", path)).sheets;
  expect(profile[1]).toEqual({ name: "Region", type: "text", empty: 0, distinct: 2, values: ["North", "South"] });
  expect(profile[2]).toMatchObject({ type: "date", min: "2024-01-15T00:00:00.000Z" });
  expect(profile[3]).toEqual({ name: "Amount", type: "number", empty: 1, min: -50, max: 1200.5 });
  expect((await verb("describe", { path })).data).toContain("1 row of totals");
});

test("clean joins a name that is written with combining accents or wide letters", async () => {
  const names = ["Zürich", "Zürich", "Zürich".normalize("NFD"), "North", "North", "Ｎｏｒｔｈ"];
  const path = await put(`Region,Units\n${names.map((name, index) => `${name},${index}`).join("\n")}`);
  const { rows } = await call("read", path, { clean: true });
  expect(rows.map((row) => row.Region)).toEqual(["Zürich", "Zürich", "Zürich", "North", "North", "North"]);
});
