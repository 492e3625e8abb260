import fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../../support/fuzz.js";
import { excel } from "../../spreadsheets/desk.js";
import { opened, typed } from "./reading.js";

const SALES = "Region;Item;Amount / North;A;10.5 / South;B;20.25 / North;C;1 / West;C;4";
const COSTS = "Cost;Amount / Rent;900 / Power;150 / Pay;4020 / Post;415";

test.each(["Total", "Totalt", "Razem", "Celkem", "I alt", "Suma", "合計", "Kaikki alueet", "Zbir", ""])(
  "a last row that holds the sum is set aside, though it is called %j",
  (label) => {
    expect(typed(`${SALES} / ${label};;35.75`)).toMatchObject({ aside: [6], findings: [] });
    expect(typed(`${COSTS} / ${label};5485`)).toMatchObject({ aside: [6], findings: [] });
    expect(typed(`${SALES} / ;${label};35.75`).aside).toEqual([6]);
  },
);

test.each([
  ["above the records", "Cost;Amount / Zbir;5485 / Rent;900 / Power;150 / Pay;4020 / Post;415", [2]],
  ["above and below", "Cost;Amount / Total;60 / A;10 / B;20 / C;30 / Total;60", [2, 6]],
  [
    "of each section, in unknown words",
    "K;N / a;900 / b;150 / Zbir;1050 / c;4000 / d;400 / Zbir;4400 / Sve;5450",
    [4, 7, 8],
  ],
  ["of each section, under its name", "K;N / a;900 / b;150 / Rooms;1050 / c;4000 / d;400 / Staff;4400", [4, 7]],
  ["of each group, with no label", "R;S;N / N;a;100 / N;b;200 / N;;300 / S;c;50 / S;d;70 / S;;120", [4, 7]],
  ["of each group, with no blank", "R;S;N / N;a;100 / N;b;200 / N;Zbir;300 / S;c;50 / S;d;70 / S;Zbir;120", [4, 7]],
  ["of a group of one", "R;S;N / N;a;100 / N;;100 / S;c;55 / S;d;70 / S;;125 / E;e;9 / E;;9 / ;;234", [3, 6, 8, 9]],
  [
    "within totals",
    "Y;Q;M;N / a;1;x;11 / a;1;y;12 / a;1;;23 / a;2;x;5 / a;2;y;9 / a;2;;14 / a;;;37 / b;1;x;4 / b;1;y;8 / b;1;;12 / b;;;12 / ;;;49",
    [4, 7, 8, 11, 12, 13],
  ],
  [
    "on top of each group, as a pivot table has them",
    "R;N / North;300 / a;100 / b;200 / South;120 / c;50 / d;70 / Grand Total;420",
    [2, 5, 8],
  ],
  [
    "on top of each group, with none of all",
    "R;S;N / North;;300 / North;a;100 / North;b;200 / South;;120 / South;c;50 / South;d;70",
    [2, 5],
  ],
  [
    "on top of each group, though some have one record",
    "R;N / East;410 / a;410 / North;1730 / b;1200 / c;530 / West;77 / d;77 / Grand Total;2217",
    [2, 4, 7, 9],
  ],
  [
    "in a statement of profit and loss",
    "Line;N / a;5210 / b;1834 / Revenue;7044 / c;2911 / Gross;4133 / d;1805 / e;612 / Overheads;2417 / Operating;1716 / f;343 / Net;1373",
    [4, 6, 9, 10, 12],
  ],
  ["of rounded figures", "Land;Share / a;33.3 / b;33.3 / c;33.3 / Total;100.0", [5]],
  ["that is out of date", `${COSTS} / Total;5300`, [6]],
  ["in the column of dates", "Day;N / 2024-01-05;3 / 2024-01-06;4 / Zbir;7", [4]],
  ["beside serial numbers", "No;Item;N / 1;a;30 / 2;b;45 / 3;c;8 / ;Zbir;83", [5]],
  ["beside a price, which has none", "Item;Qty;Price;Cost / a;2;1.5;3 / b;4;2.5;10 / c;1;9;9 / Zbir;7;;22", [5]],
  [
    "with an average, a least and a most",
    `${SALES} / Zbir;;35.75 / Prosek;;8.94 / Najmanje;;1 / Najviše;;20.25`,
    [6, 7, 8, 9],
  ],
  [
    "with the same, in two columns",
    `${COSTS} / Total;5485 / Prosek;1371.25 / Najviše;4020 / Najmanje;150`,
    [6, 7, 8, 9],
  ],
  ["after its average", `${COSTS} / Average;1371.25 / Total;5485`, [6, 7]],
  ["that is only an average", `${SALES} / Prosek;;8.9375`, [6]],
  [
    "with tax and an amount due",
    "Item;Qty;Cost / a;2;100 / b;1;50 / c;3;25 / Net;;175 / VAT 20%;;35 / To pay;;210",
    [5, 6, 7],
  ],
  [
    "carried over a page",
    "Day;What;N / 1 Jan 2024;a;10 / 2 Jan 2024;b;25 / ;Carried forward;35 / ;Brought forward;35 / 3 Jan 2024;c;7 / 4 Jan 2024;d;2 / 5 Jan 2024;e;1 / 6 Jan 2024;f;4",
    [4, 5],
  ],
  [
    "less another",
    "Item;N / a;1000 / b;500 / Total income;1500 / c;700 / d;200 / Total costs;900 / Left;600",
    [4, 7, 8],
  ],
  ["called Total A, like another", "K;N / a;100 / b;200 / Total A;300 / c;50 / d;70 / Total B;120", [4, 7]],
  ["called Total A, of one record", "K;N / a;100 / Total A;100 / c;50 / d;70 / Total B;120", [3, 6]],
  ["called Total B, of one record", "K;N / a;100 / b;200 / Total A;300 / c;50 / Total B;50", [4, 6]],
  ["called Total B, above a record", "K;N / a;100 / b;200 / Total A;300 / c;50 / d;70 / Total B;120 / e;33", [4, 7]],
  ["with the highest and lowest", `${COSTS} / Total;5485 / Highest;4020 / Lowest;150`, [6, 7, 8]],
  ["with the largest and smallest", `${COSTS} / Total;5485 / Largest;4020 / Smallest;150`, [6, 7, 8]],
  ["after a blank row", "Shop;N / a;100 / b;200 / c;350 /  / Zbir;650", [6]],
  ["that is a mean to the cent", "Shop;N / a;1200.5 / b;800 / c;99.25 / Prosek;699.92", [5]],
  ["of some groups only", "R;S;N / E;e;19 / N;a;125 / N;b;200 / N;;325 / S;c;50 / S;d;50 / S;;100 / W;f;3", [5, 8]],
  ["of hours", "Who;Hours / a;7:30 / b;8:15 / c;26:30 / Zbir;42:15", [5]],
  [
    "of each day",
    "Day;What;N / 2024-01-05;a;3 / 2024-01-05;b;4 / 2024-01-05;Total;7 / 2024-01-06;a;1 / 2024-01-06;Total;1",
    [4, 6],
  ],
])("a total %s is set aside", (_, text, aside) => {
  expect(typed(text).aside).toEqual(aside);
});

test.each([
  ["is the sum of two", "Shop;N / a;100 / b;200 / c;300"],
  ["is the sum of those before, among others", "Shop;N / a;125.5 / b;250.25 / c;375.75 / d;80"],
  ["is the sum of all, and is described like them", `${SALES} / East;D;35.75`],
  ["is the sum of all, and shares a group", `${SALES} / West;D;35.75`],
  [
    "is the sum of all, and has a date",
    "Day;N / 2024-01-01;125.5 / 2024-01-02;250.25 / 2024-01-03;10 / 2024-01-04;3 / 2024-01-05;388.75",
  ],
  ["is the sum of all, and has a number", "Ref;N / A-1;125.5 / A-2;250.25 / A-3;10 / A-4;3 / A-5;388.75"],
  ["is the sum of all, and is the next month", "Month;N / Januar;1204.55 / Februar;980.2 / März;2184.75"],
  ["is a sum or a difference of round figures", "K;N / a;500 / b;200 / c;300 / d;100 / e;200 / f;50 / g;150 / h;70"],
  ["is the mean", "Shop;N / a;10 / b;30 / c;20"],
  ["is called Total Fitness", "Gym;N / Flex;120 / Core;75 / Total Fitness;310"],
  ["is called Total Fitness and is the sum of two", "Gym;N / Flex;100 / Core;200 / Total Fitness;300 / Pulse;90"],
  ["is called Total Fitness and lacks a town", "Gym;Town;N / Flex;a;120 / Core;b;75 / Pulse;c;9 / Total Fitness;;60"],
  ["is called Total Fitness and is the sum of the two others", "Gym;N / Flex;100 / Core;200 / Total Fitness;300"],
  ["is called Total Fitness, like another", "Gym;N / Flex;100 / Core;200 / Total Fitness;300 / a;50 / Total Body;90"],
  ["is called Total", "Firm;N / Shell;380 / BP;240 / Total;260"],
  ["is called Total, among others", "Firm;Land;N / Shell;UK;20 / BP;UK;30 / Total;FR;50 / Eni;IT;9"],
  ["is called Max and has the most", "Name;Score / Ann;70 / Bo;82 / Max;95"],
  ["is in a Fibonacci series", "K;N / a;1 / b;1 / c;2 / d;3 / e;5 / f;8 / g;13"],
  ["doubles each time", "K;N / a;1 / b;1 / c;2 / d;4 / e;8 / f;16"],
  [
    "balances a journal",
    "Day;Account;N / 2024-01-05;Net;100 / 2024-01-05;Tax;20 / 2024-01-05;Bank;120 / 2024-01-06;Net;50 / 2024-01-06;Tax;10 / 2024-01-06;Bank;60",
  ],
  [
    "is a later line of an order",
    "Order;Price;Sum / 1;20;42 / 1;12; / 1;10; / 2;62;76 / 2;14; / 3;18;18 / 4;5;9 / 4;4;",
  ],
  ["has only a name", "Name;Town;N / a;x;1 / b;; / c;y;5 / d;;"],
])("a record that %s is kept", (_, text) => {
  expect(typed(text).aside).toEqual([]);
});

/** Two months of dated records, each under a row that fills every column and is called as given. */
const ledger = (first, second, sum = "35.5") =>
  `Day;Ref;What;N / 2024-01-05;A-1;Paper;10.5 / 2024-01-20;A-2;Ink;25 / 2024-01-31;S-1;${first};${sum} / 2024-02-05;A-3;Pens;12 / 2024-02-20;A-4;Ink;30 / 2024-02-29;S-2;${second};42`;

test.each([
  ["Subtotal", "Subtotal"],
  ["Total", "Total"],
  ["January total", "February total"],
  ["Monthly total for January", "Monthly total for February"],
  ["Month-end subtotal (Jan)", "Month-end subtotal (Feb)"],
])("a dated %j that fills every column is set aside, alone or with others", (first, second) => {
  expect(typed(ledger(first, second))).toMatchObject({ aside: [4, 7], findings: [] });
  expect(typed(ledger(first, second).replace(/ \/ [^/]*$/, ""))).toMatchObject({ aside: [4], findings: [] });
});

test("a month's total that is out of date is set aside and named, though its label is the row's only text", () => {
  const months = "Item;Amount / Rent;100 / Gas;41 / January total;141 / Food;20 / Fuel;33 / February total;55";
  expect(typed(months)).toMatchObject({ aside: [4, 7], findings: ["stale-totals"] });
  const summary = "Period;Amount / January total;141 / February total;55 / March total;78";
  expect(typed(summary)).toMatchObject({ aside: [], findings: [] });
});

test.each([
  ["January total", "February total"],
  ["Januar gesamt", "Februar gesamt"],
  ["Итого январь", "Итого февраль"],
  ["Total", "Total"],
])("a %j that is out of date is set aside and named, first or last, in any shape of table", (first, second) => {
  const shapes = [
    ["Item;N", (name, amount) => `${name};${amount}`],
    ["Item;N;Cost", (name, amount) => `${name};${amount};${amount * 3}`],
    ["Item;Day;N", (name, amount, at) => `${name};2024-01-1${at};${amount}`],
  ];
  const names = ["Ann", "Bob", "Cy", first, "Dee", "Eli", "Fay", second];
  for (const [header, row] of shapes) {
    for (const [one, two] of [
      [541, 724],
      [514, 753],
    ]) {
      const rows = [65, 152, 297, one, 334, 71, 319, two].map((amount, at) => row(names[at], amount, at));
      const found = typed([header, ...rows].join(" / "));
      expect(found, `${header} ${one}`).toMatchObject({ aside: [5, 9], findings: ["stale-totals"] });
    }
  }
});

test("a region's total that is out of date is set aside if it is near its sum, and else only named", () => {
  const regions = (sum) => `Name;N / a;65 / b;152 / c;297 / North total;514 / d;334 / e;390 / South total;${sum}`;
  expect(typed(regions(753))).toMatchObject({ aside: [5, 8], findings: ["stale-totals"] });
  expect(typed(regions(90))).toMatchObject({ aside: [5], findings: ["possible-totals"] });
});

test("months whose totals are equal lose no record", () => {
  const month = (name) => `Rent;905 / Gas;141 / Phone;132 / ${name} total;1178`;
  expect(typed(`Item;N / ${["January", "February", "March"].map(month).join(" / ")}`).aside).toEqual([5, 9, 13]);
});

test("a customer whose name fits the subtotals' labels stays, first or last in its group", () => {
  const north = "Name;N / Ann;65 / Bob;152 / Total Fitness;201 / Total North;418";
  const text = `${north} / Total Wine;334 / Eli;71 / Fay;319 / Total South;724`;
  expect(typed(text).aside).toEqual([5, 9]);
});

test("a record named like a month's total hides no total, though it is near the sum of those before it", () => {
  const shops = "Ann;2024-01-01;38 / Bob;2024-01-02;57 / Cy;2024-01-03;193 / Total Wine May;2024-01-04;259";
  expect(typed(`Name;Date;N / ${shops} / ;;547 / Dee;2024-02-01;409 / Eli;2024-02-02;392 / ;;801`).aside).toEqual([
    6, 9,
  ]);
});

test("a customer called Total whose amount is by chance that of the rows before it stays", () => {
  const text = "Name;N / Ann;268 / Bob;121 / Cy;235 / Dee;60 / Total Fitness;295 / Total;979";
  expect(typed(text).aside).toEqual([7]);
  const twice = "Name;N / a;150 / b;183 / January total;333 / c;149 / Total Wine May;149 / d;244 / February total;542";
  expect(typed(twice).aside).toEqual([4, 8]);
});

test("a record that is named like a month's total still counts towards the total of all", () => {
  const shops = "Ann;2024-01-02;120 / Total Wine May;2024-01-05;75.5 / Bob;2024-01-09;30 / Cy;2024-01-19;12";
  expect(typed(`Name;Date;Amount / ${shops} / ;;237.5`).aside).toEqual([6]);
});

test("a dated subtotal that is out of date hides no other, and dated sums with no total's word are named", () => {
  expect(typed(ledger("Subtotal", "Subtotal", "35.9"))).toMatchObject({ aside: [4, 7], findings: ["stale-totals"] });
  const paid = ledger("Card payment", "Card payment").replace(/;(Ref|\w-\d)/g, "");
  expect(typed(paid)).toMatchObject({ aside: [], findings: ["possible-totals"] });
  expect(typed(ledger("Total Fitness", "Total Fitness", "60")).aside).toEqual([]);
});

test("in a long ledger of signed amounts, no customer called Total Fitness is a total by chance", () => {
  const record = fc.tuple(
    fc.constantFrom("Elm", "Total Fitness"),
    fc.integer({ min: -4, max: 4 }),
    fc.integer({ min: -999, max: 999 }),
  );
  const rows = fc.sample(fc.noBias(record), { seed: 5, numRuns: 600 }).map((cells) => `North;${cells.join(";")}`);
  expect(typed(["Region;Customer;Units;Amount", ...rows].join(" / ")).aside).toEqual([]);
});

test("a total and an average under the last subtotal are set aside, though they are a little out", () => {
  const groups = "R;S;T;N / N;a;x;100 / N;b;y;200 / Subtotal;;;300 / S;c;x;50 / S;d;y;70 / S;e;y;5 / Subtotal;;;125";
  expect(typed(`${groups} / Company;;;432 / Average;;;86.4`).aside).toEqual([4, 8, 9, 10]);
});

test("a year heads a statement, though one of its amounts looks like a year", () => {
  const text = "Line;2026 / a;5000 / b;2000 / Total income;7000 / c;1200 / d;3100 / Total costs;4300 / Profit;2700";
  expect(typed(text)).toMatchObject({ headers: ["Line", "2026"], aside: [4, 7, 8] });
});

test("a year heads a short list if the word beside it names a column", () => {
  expect(typed("Line;2026 / Sales;5000 / Services;2000").headers).toEqual(["Line", "2026"]);
  expect(typed("Rent;2000 / Pay;5000 / Post;300").rows).toHaveLength(3);
  expect(typed("Rent;1950 / Sales;5000 / Services;2000").rows).toHaveLength(3);
});

test("rows under a total that only repeat its extremes are kept, and named", () => {
  expect(typed(`${COSTS} / Total;5485 / Suurin;4020`)).toMatchObject({ aside: [6], findings: ["possible-totals"] });
  expect(typed(`${COSTS} / Total;5485 / Late;77`)).toMatchObject({ aside: [6], findings: [] });
});

test("a row that can't be told is kept, and named", () => {
  expect(typed("Firm;N / Shell;380 / BP;240 / Total;260").findings).toEqual(["possible-totals"]);
  expect(typed("Shop;N / a;125 / b;250 / c;375").findings).toEqual(["possible-totals"]);
});

test("a bold record that is the sum of two others is kept, and named", async () => {
  const rows = [
    ["Client", "Due"],
    ["Ash", 500],
    ["Elm", 250],
    ["Oak", 750],
    ["Yew", 120],
    ["Fir", 340],
  ];
  const book = excel(rows, (sheet) => Object.assign(sheet.getRow(4), { font: { bold: true } }));
  expect(await opened(book)).toMatchObject({ aside: [], findings: ["possible-totals"] });
});

test("a bold formula that takes a record from a total is a total", async () => {
  const rows = [
    ["Line", "N"],
    ["a", 500],
    ["b", 200],
    ["In", { formula: "SUM(B2:B3)", result: 700 }],
    ["c", 300],
    ["Left", { formula: "B4-B5", result: 400 }],
  ];
  const book = excel(rows, (sheet) => Object.assign(sheet.getRow(6), { font: { bold: true } }));
  expect((await opened(book)).aside).toEqual([4, 6]);
});

test("a formula over its own column shows a total, and a running total or a counter doesn't", async () => {
  const f = (formula, result) => ({ formula, result });
  const rows = [
    ["No", "Item", "Cost", "So far"],
    [1, "a", 10, f("SUM(C$2:C2)", 10)],
    [f("MAX(A$2:A2)+1", 2), "b", 30, f("D2+C3", 40)],
    [f("MAX(A$2:A3)+1", 3), "c", 5, f("SUM(C$2:C4)", 45)],
    [null, "Paid", f('SUMIF(B2:B4,"b",C2:C4)', 30)],
  ];
  expect((await opened(excel(rows))).aside).toEqual([5]);
  const plain = [
    ["Item", "Cost"],
    ["a", 1],
    ["b", 2],
    ["Both", f("B2+B3", 3)],
    ["Tax", f("B4*0.2", 0.6)],
    ["c", 9],
    ["d", 4],
  ];
  expect((await opened(excel(plain))).aside).toEqual([4, 5]);
});

test.each([
  ["under the table", `${SALES} /  / Source: ledger / Figures are provisional`, [7, 8]],
  ["under a total", `${SALES} / Total;;35.75 / Unaudited`, [6, 7]],
  ["with a value", `${SALES} /  / Printed;;2024-01-05 / Prepared by;;Finance`, [7, 8]],
  ["in a sentence", `${SALES} / Alle Beträge verstehen sich ohne die Steuer`, [6]],
  ["at the head of each section", "Item;In;Out / Assets;; / Cash;4; / Stock;9; / Debts;; / Loan;;3", [2, 5]],
  ["between pages", "Day;N / 2024-01-05;3 / Page 1 of 2; /  / Day;N / 2024-01-06;4", [3, 5]],
])("text %s is set aside", (_, text, aside) => {
  expect(typed(text).aside).toEqual(aside);
});

test("no record of a random table is set aside, and its total is", () => {
  const amount = fc.oneof(
    fc.integer({ min: 0, max: 9 }),
    fc.integer({ min: -50, max: 400 }).map((n) => n * 5),
  );
  const record = fc.tuple(
    fc.constantFrom("North", "South", "East"),
    fc.constantFrom("ash", "elm", "oak", "yew"),
    amount,
    amount,
  );
  fc.assert(
    fc.property(fc.array(record, { minLength: 3, maxLength: 25 }), (records) => {
      const text = ["Region;Wood;Units;Amount", ...records.map((cells) => cells.join(";"))].join(" / ");
      expect(typed(text).aside).toEqual([]);
      const sums = [2, 3].map((at) => records.reduce((sum, cells) => sum + Number(cells[at]), 0));
      if (!sums.includes(0)) expect(typed(`${text} / ;;${sums.join(";")}`).aside).toEqual([records.length + 2]);
    }),
    { seed: 3, numRuns: rounds(200, 20_000) },
  );
});

test("a subtotal that is out hides no later one, however long its group", () => {
  const group = (from) => Array.from({ length: 300 }, (_, at) => 100 + (((from + at) * 7919) % 9973));
  const section = (from, off) => [
    ...group(from).map((amount, at) => `Item ${at % 7};Shop ${at % 5};${amount}`),
    `;;${group(from).reduce((sum, amount) => sum + amount, off)}`,
  ];
  const text = ["Item;Shop;Amount", ...section(0, 5000), ...section(300, 0), "Desk;Shop 1;5"].join(" / ");
  expect(typed(text).aside).toContain(603);
});

test("a last row that has only the word Average and a figure is set aside, though the figure is out", () => {
  const rows = "Region;Shop;Item;Amount / North;X;A;10.5 / South;Y;B;20.25 / North;X;C;1 / West;Z;C;4";
  expect(typed(`${rows} / Average;;;9.7`).aside).toEqual([6]);
  expect(typed(`${rows} / Max;;;9.7`).aside).toEqual([]);
});

test("a duration that happens to be the sum of those before it is a record", () => {
  expect(typed("Name;Hours / Ann;3:00 / Bo;5:00 / Cy;8:00").aside).toEqual([]);
  expect(typed("Name;Hours / Ann;3:00 / Bo;5:00 / Total;8:00").aside).toEqual([4]);
});
