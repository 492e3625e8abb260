import { expect, test } from "vitest";
import { excel } from "../../spreadsheets/desk.js";
import { opened, typed } from "./reading.js";

test.each([
  [
    "groups over repeated names",
    "Team;Budget;;Actual; / ;Jan;Feb;Jan;Feb / Ops;1;2;3;4",
    "Team|Budget Jan|Budget Feb|Actual Jan|Actual Feb",
  ],
  [
    "the stub in the lower row",
    ";Budget;;Actual;; / Team;Jan;Feb;Jan;Feb;Note / Ops;1;2;3;4;x",
    "Team|Budget Jan|Budget Feb|Actual Jan|Actual Feb|Note",
  ],
  ["years over quarters", ";2023;;2024; / Team;Q3;Q4;Q1;Q2 / Ops;1;2;3;4", "Team|2023 Q3|2023 Q4|2024 Q1|2024 Q2"],
  [
    "groups spelt in every cell",
    "Team;Budget;Budget;Actual;Actual / ;Jan;Feb;Jan;Feb / Ops;1;2;3;4",
    "Team|Budget Jan|Budget Feb|Actual Jan|Actual Feb",
  ],
  [
    "groups over years",
    "Team;Budget;;Actual; / ;2023;2024;2023;2024 / Ops;1;2;3;7",
    "Team|Budget 2023|Budget 2024|Actual 2023|Actual 2024",
  ],
  ["one group", "Name;Town;Unit;Sales; / ;;;Q1;Q2 / a;x;y;1;2", "Name|Town|Unit|Sales Q1|Sales Q2"],
  [
    "three levels",
    ";A;;;;B; / ;x;;y;;x; / Team;In;Out;In;Out;In;Out / Ops;1;5;3;4;9;6",
    "Team|A x In|A x Out|A y In|A y Out|B x In|B x Out",
  ],
  ["a banner over names that need none", "Details;;Values; / Name;Town;Units;Cost / a;x;1;2", "Name|Town|Units|Cost"],
  ["a title over repeated names", "Prices;; / Item;Price;Price / a;1;2", "Item|Price|Price_2"],
  [
    "names that go on in the next row",
    "Reporting;Points / Date;that day / 2024-01-05;4",
    "Reporting Date|Points that day",
  ],
  ["a banner as wide as two columns", "Details;Values / Category;Cost / Rent;12 / Food;3", "Category|Cost"],
  ["a first record that lacks its figure", "Name;Cost / Ann;Pending / Bob;12 / Cyd;3", "Name|Cost"],
  ["one year", "Region;2024 / North;5 / South;7", "Region|2024"],
  ["numbered weeks", "Team;1;2;3;4 / Ops;5;9;2;2", "Team|1|2|3|4"],
  ["a spacer column", "Team;;Jan;Feb;;Sum / Ops;;5;9;;14 / IT;;1;2;;3", "Team|Jan|Feb|Sum"],
  ["details above it", "Account;12345 / Opened;2020-01-05 / Balance;77 /  / Day;What;N / 2024-01-05;a;3", "Day|What|N"],
  ["none", "North;5 / South;7", "A|B"],
])("a header with %s", (_, text, headers) => {
  expect(typed(text).headers.join("|")).toBe(headers);
});

test.each([
  "Rent;1995 / Food;420",
  "1995;Rent / 420;Food",
  "Rent;1995;1995 / Food;420;410",
  "Rent;1950;2000 / Food;420;410",
  "Rent;Home;2024 / Food;Home;420",
  "Rent;2024 / Food;420 / Total;2444",
  "2024-01-05;Rent;2024 / 2024-01-06;Food;420",
  "Ann;2024-01-05;2024-01-09 / Bo;2024-02-05;2024-02-09",
  "Ann;2015;2021 / Bo;1987;2003",
])("the first row of %s is a record, though its figures look like years or dates", (text) => {
  expect(typed(text)).toMatchObject({ rows: { length: 2 }, findings: ["no-header"] });
});

test("a record whose figures look like years starts no table after a blank row, nor is a shown amount a year", async () => {
  expect(typed("Cost;Jan;Feb / Food;420;410 /  / Rent;1995;1995 / Bus;60;70").rows).toHaveLength(3);
  expect(typed("Cost;Jan;Feb /  / Rent;1995;1995 / Bus;60;70").headers).toEqual(["Cost", "Jan", "Feb"]);
  const rows = [
    ["Rent", 2024],
    ["Food", 420],
  ];
  const book = excel(rows, (sheet) => Object.assign(sheet.getColumn(2), { numFmt: "#,##0.00" }));
  expect((await opened(book)).rows).toEqual(rows);
});

test.each([
  ["Country;1995 / a;420 / b;60", []],
  [";1995 / a;420 / b;60", []],
  ["Crop;1995 / a;420 / b;60 / Total;480", []],
  ["Crop;1995 / a;4.2% / b;6%", []],
  ["Crop;2024 / a;$420 / b;$60", []],
  ["Crop;1995;1996 / a;420;1 / b;60;2", []],
  ["Crop;1961;1990;2000 / a;420;1;7 / b;60;2;3", []],
  ["Crop;2019;2024 / a;420;1 / b;60;2", []],
  ["Crop;2024 / a;420 / b;60", ["possible-record"]],
])("years head %s, with the findings %j", (text, findings) => {
  expect(typed(text)).toMatchObject({ rows: { length: 2 }, findings });
});

test.each([
  ["one above the other", "Fund;Balance / Roof;48 / Organ;39 /  / Donor;Town;Gift / Imke;Ashby;10"],
  ["as wide as each other", "Fund;Balance / Roof;48 / Organ;39 /  / Donor;Gift / Imke;10"],
  ["with titles", "Funds /  / Fund;Balance / Roof;48 / Organ;39 /  / Gifts /  / Donor;Gift / Imke;10"],
  [
    "with one header and their own titles",
    "Plan / Fund;Balance / Roof;48 / Organ;39 /  / Actual / Fund;Balance / Imke;10",
  ],
  ["side by side", "Fund;Balance;;Donor;Gift / Roof;48;;Imke;10 / Organ;39;;;"],
  ["side by side and as long", "Fund;Balance;;Donor;Gift / Roof;48;;Imke;10 / Organ;39;;Ravi;4"],
  ["side by side and not level", "Fund;Balance;;; / Roof;48;;Donor;Gift / Organ;39;;Imke;10"],
])("of two tables %s, either is read and the other is named", (_, text) => {
  const first = {
    rows: [
      ["Roof", 48],
      ["Organ", 39],
    ],
    findings: ["other-tables"],
    tables: 2,
  };
  expect(typed(text)).toMatchObject(first);
  const [second] = typed(text, { table: 2 }).rows;
  expect([second[0], second.at(-1)]).toEqual(["Imke", 10]);
});

test("a table is chosen by its title, its first header, its header's row or its cells", () => {
  const text = "Fund;Balance / Roof;48 / Organ;39 /  / Gifts / Donor;Gift / Imke;10";
  for (const choice of [{ table: "gifts" }, { table: "Donor" }, { headerRow: 6 }, { range: "A6:B7" }]) {
    expect(typed(text, choice).rows).toEqual([["Imke", 10]]);
  }
  expect(() => typed(text, { table: 3 })).toThrow("Its tables: 1 (A1:B3), 2 (A6:B7).");
  expect(() => typed(text, { range: "A6-B7" })).toThrow('range must be cells such as "A3:D20"');
});

test.each([
  ["blank rows between records", "Name;Town / Ann;Rome /  / Bo;Oslo /  / Cy;Bern"],
  ["a word among figures after a blank row", "Name;Town;N / Ann;Rome;1 /  / Bo;Rome;pending / Cy;Bern;3"],
  ["a sparse column after a spacer", "Name;N;;Remark / Ann;1;;late / Bo;2;; / Cy;4;;"],
])("%s make no second table", (_, text) => {
  const { tables, rows } = typed(text);
  expect([tables, rows.length]).toEqual([1, 3]);
});

const ORDERS = [
  ["Region", "Amount"],
  ["North", 12],
  ["South", 7],
];
const behind = (rows) => opened(excel(rows, (_, book) => book.addWorksheet("Orders").addRows(ORDERS)));

test.each([
  ["lines of text", [["Quarterly sales"], ["Prepared by Finance"], ["Confidential"]]],
  [
    "labelled details",
    [["Sales"], [], ["Titel", "Umsatz"], ["Stand", new Date(0)], ["Ersteller", "Finanzen"], ["Fassung", 2]],
  ],
  [
    "details in words",
    [
      ["Report", "Sales"],
      ["Prepared by", "Finance"],
      ["Status", "Final"],
    ],
  ],
  [
    "a list of the sheets",
    [
      ["Sheet", "Holds", "Rows"],
      ["Orders", "Every order", 2],
    ],
  ],
])("a cover of %s is passed over", async (_, rows) => {
  expect((await behind(rows)).sheet).toBe("Orders");
});

test.each([
  [
    "words",
    [
      ["Name", "Status"],
      ["Ann", "open"],
      ["Bo", "closed"],
    ],
  ],
  ["one column of figures", [["Amount"], [5], [9]]],
  [
    "dates",
    [
      ["Name", "Born"],
      ["Ann", new Date(0)],
      ["Bo", new Date(1e11)],
    ],
  ],
  ["only a header, to be filled in", [["Name", "Town", "Day", "Amount"]]],
])("a small table of %s is no cover", async (_, rows) => {
  expect((await behind(rows)).sheet).toBe("Data");
});
