import { expect, test } from "vitest";
import { calculate } from "../../../stdlib/formats/formulas/calculate.js";
import { addressOf, keyOf, parseArea, positionsIn } from "../../../stdlib/formats/workbook/address.js";
import { toCell } from "../../../stdlib/formats/workbook/values.js";
import { setValue } from "../../../stdlib/formats/workbook/workbook.js";
import { fuzzRandom, rounds } from "../../support/fuzz.js";
import { bookOf, positionAt, put, shownAt } from "./books.js";

const range = (length) => Array.from({ length }, (_, at) => at);
const store = (book, address, value) => setValue(book.sheet(0), positionAt(address), value);
const textAt = (book, address) => book.sheet(0).formulas.get(keyOf(positionAt(address))).text;

function change(book, address, input) {
  put(book.sheet(0), positionAt(address), input);
  return calculate(book, [{ sheet: 0, ...positionAt(address) }]);
}

test("calculating after each edit gives what calculating everything gives", async () => {
  const random = fuzzRandom();
  const [ROWS, COLUMNS] = [40, 6];
  const letter = (column) => "ABCDEF"[column];
  // Each column reads only those before it, so there are no circles, and the spills of the last have room.
  const inputFor = (row, column) => {
    const source = () => letter(random.below(column));
    const cell = () => `${source()}${1 + random.below(ROWS)}`;
    const span = () => source().replace(/./, random.pick(["$&:$&", `$&$$1:$&${row + 1}`, `$&3:$&${ROWS}`]));
    if (column === 0 || random() < 0.3) return random.pick([null, "a", true, ...range(6)]);
    return random.pick([
      () => `=${cell()}+${cell()}`,
      () => `=SUM(${span()})`,
      () => `=IF(${cell()}>2,${cell()},"a")`,
      () => `=COUNTIF(${span()},${cell()})`,
      () => `=SUMIF(A1:A30,${cell()},${source()}2)`,
      () => `=IFERROR(MATCH(${cell()},${span()},0),0)`,
      () => `=COUNT(A2:INDEX(${source()}:${source()},9))`.replace(/\((\w):\w,/, "($1:$1,"),
      () => `=COUNT(OFFSET(A1,N(${`A${1 + random.below(ROWS)}`}),0,3))`,
      () => `=INDIRECT("${cell()}")`,
      () => `=IFERROR(LARGE(${span()},2),0)+Total+SUM(Spills!A:B)`,
      () => `=IF(A${row + 1}=5,NOSUCH(),1)`,
    ])();
  };
  const definedNames = [{ name: "Total", formula: "SUM(Main!$A$1:$A$9)" }];
  const valuesOf = (book) =>
    [0, 1].map((sheet) =>
      range(ROWS).map((row) => range(COLUMNS).map((column) => toCell(book.sheet(sheet).rows[row]?.[column]))),
    );
  for (let left = rounds(3, 200); left > 0; left--) {
    const inputs = range(ROWS).map((row) => range(COLUMNS).map((column) => inputFor(row, column)));
    const fresh = () =>
      bookOf({ Main: inputs, Spills: [["=SEQUENCE(COUNT(Main!A1:A6)+1)", "=A1#*2"]] }, { definedNames });
    const edited = fresh();
    await calculate(edited, "all");
    for (const _ of range(12)) {
      const at = { row: random.below(random() < 0.5 ? 6 : ROWS), column: random() < 0.6 ? 0 : random.below(COLUMNS) };
      inputs[at.row][at.column] = inputFor(at.row, at.column);
      await change(edited, addressOf(at), inputs[at.row][at.column]);
      const whole = fresh();
      await calculate(whole, "all");
      expect(valuesOf(edited)).toEqual(valuesOf(whole));
    }
  }
});

test("an edit evaluates only what it reaches", async () => {
  const book = bookOf({ S: range(500).map((at) => [at, `=A${at + 1}*2`, at === 0 ? "=SUM(B:B)" : null]) });
  expect((await calculate(book, "all")).evaluated).toBe(501);
  const { evaluated, altered } = await change(book, "A7", 1006);
  expect([evaluated, altered.map(addressOf), shownAt(book, "C1")]).toEqual([2, ["B7", "C1"], 251_500]);
});

test("a chain 100,000 deep is calculated from its far end", async () => {
  const book = bookOf({ S: range(100_000).map((at) => [at === 99_999 ? 1 : `=A${at + 2}+1`]) });
  await calculate(book, "all");
  expect(shownAt(book, "A1")).toBe(100_000);
});

test("a formula that another program stored is intersected, unless it is marked as an array", async () => {
  const rows = [
    [1, "=A1:A3*10", "=SUM(A1:A3*2)", "=SUMPRODUCT(A1:A3*2)", "=SUM(ROW(A1:A3))", "=A1:A2*2"],
    [2, "=A:A*10", "=SUM(COUNTIF(A:A,{1,2}))", "=MATCH(TRUE,INDEX(A1:A3>2,0),0)"],
    [3],
    [null, "=A1:A3"],
  ];
  const book = bookOf({ S: rows }, { hasStoredFormulas: true });
  book.sheet(0).formulas.get(keyOf(positionAt("F1"))).area = parseArea("F1:F3");
  await calculate(book, "all");
  const addresses = "B1 B2 B4 C1 C2 D1 D2 E1 F1 F2 F3".split(" ");
  expect(addresses.map((address) => shownAt(book, address))).toEqual([10, 20, "#VALUE!", 2, 2, 12, 3, 1, 2, 4, "#N/A"]);
});

test("tables and names are references, and what is typed is respelt for the file", async () => {
  const table = {
    name: "Sales",
    sheet: 0,
    area: parseArea("A1:C4"),
    headerRows: 1,
    totalsRows: 1,
    columns: ["Qty", "Unit price", "Net"],
  };
  const definedNames = [
    { name: "Rate", formula: "0.5" },
    { name: "Rate", sheet: 0, formula: "2" },
    { name: "Left", formula: "S!XFD1" },
    { name: "Down", formula: "_xlfn.LAMBDA(_xlpm.n,IF(_xlpm.n=0,S!$A$2,Down(_xlpm.n-1)))" },
  ];
  const rows = [
    ["Qty", "Unit price", "Net", "=ROWS(Sales[#All])&COLUMNS(Sales)&Sales[[#Headers],[Net]]", "=Left", "=Down(3)"],
    [2, 5, "=[@Qty]*[@[Unit price]]*Rate"],
    [3, 7, "=[@Qty]*[@[Unit price]]*Rate"],
    [null, null, "=SUBTOTAL(109,Sales[Net])", "=sum(@Sales[[#Totals],[Net]],xlookup(3,Sales[Qty],Sales[Net]))"],
  ];
  const book = bookOf({ S: rows }, { definedNames, tables: () => [table] });
  await calculate(book, []);
  expect(["C4", "D1", "E1", "F1", "D4"].map((address) => shownAt(book, address))).toEqual([
    62,
    "43Net",
    "43Net",
    2,
    104,
  ]);
  expect(textAt(book, "C3")).toBe("Sales[[#This Row],[Qty]]*Sales[[#This Row],[Unit price]]*Rate");
  expect(textAt(book, "D4")).toBe("SUM(_xlfn.SINGLE(Sales[[#Totals],[Net]]),_xlfn.XLOOKUP(3,Sales[Qty],Sales[Net]))");
  await change(book, "A2", 4);
  expect(["C4", "F1"].map((address) => shownAt(book, address))).toEqual([82, 4]);
});

test.each([
  [false, [7, 5, 7, 5]],
  [true, [5, 5, 5, 5]],
])("hidden rows count for SUBTOTAL(9) unless a filter hides them (%s)", async (isFiltered, expected) => {
  const totals = ["=SUBTOTAL(9,A1:A4)", "=SUBTOTAL(109,A1:A4)", "=AGGREGATE(9,0,A1:A4)", "=AGGREGATE(9,1,A1:A4)"];
  const book = bookOf({ S: [[1], [2], ["=SUBTOTAL(9,A1:A2)"], [4], totals] });
  Object.assign(book.sheet(0), { isFiltered, hiddenRows: new Set([1]) });
  await calculate(book, []);
  expect([...positionsIn(parseArea("A5:D5"))].map((at) => shownAt(book, addressOf(at)))).toEqual(expected);
});

test("what can't be calculated keeps its value just as long as its inputs keep theirs", async () => {
  const book = bookOf({ S: [[1, "=SIGN(A1)", "=MACRO(B1)", "=C1+1", "=E1+B1"]] });
  for (const [address, value] of Object.entries({ B1: 1, C1: 7, D1: 0, E1: 9 })) store(book, address, value);
  const row = () => ["B1", "C1", "D1", "E1"].map((address) => shownAt(book, address));
  expect((await change(book, "A1", 5)).unchecked.map(({ where }) => where)).toEqual(["S!C1", "S!E1"]);
  expect(row()).toEqual([1, 7, 8, 9]);
  expect((await change(book, "A1", -5)).failed.map(({ where }) => where)).toEqual(["S!C1", "S!E1", "S!D1"]);
  expect(row()).toEqual([-1, undefined, undefined, undefined]);
});

test("a total may stand in a column that it reads only in part", async () => {
  const book = bookOf({
    S: [
      ["a", 1],
      ["a", 2],
      ["sum", '=SUMIF(A:A,"a",B:B)+INDEX(B:B,1)+ROWS(B1:B3)'],
    ],
  });
  await calculate(book, []);
  expect(shownAt(book, "B3")).toBe(7);
});

test("dates in text are read in the workbook's own order, and months spelt in its language", async () => {
  const book = bookOf({ S: [["3/4/2024", "=MONTH(A1)", '=TEXT(45306,"mmmm")', '=TEXT(A1,"mmmm")']] });
  await calculate(book, []);
  expect([shownAt(book, "B1"), shownAt(book, "D1")]).toEqual([3, "March"]);
  put(book.sheet(0), positionAt("A2"), "Paid 15/08/2024");
  store(book, "C1", "enero");
  store(book, "D1", "marzo");
  await change(book, "A1", "3/5/2024");
  expect([shownAt(book, "B1"), shownAt(book, "D1")]).toEqual([5, "mayo"]);
  store(book, "B1", 3);
  expect((await calculate(book, "all")).unchecked[0].reason).toContain("order of day and month");
  expect(shownAt(book, "B1")).toBe(3);
});

test("in an array formula of a fixed size, ROW() is each of its rows", async () => {
  const book = bookOf({ S: [[5, "=SMALL(A1:A3,ROW())"], [3], [4]] });
  book.sheet(0).formulas.get(keyOf(positionAt("B1"))).area = parseArea("B1:B3");
  await calculate(book, []);
  expect(["B1", "B2", "B3"].map((address) => shownAt(book, address))).toEqual([3, 4, 5]);
});

test("with precision as displayed, each result is rounded as its format shows it", async () => {
  const book = bookOf({ S: [["=1/3", "=1/3", "=1/8", "=A1*3"]] }, { roundsAsShown: true });
  const appearances = ["General", "$#,##0.00", "0.0%"].map((format) => ({ format }));
  Object.assign(book.sheet(0), { appearances, styles: [[1, 2]] });
  await calculate(book, []);
  expect(book.sheet(0).rows[0]).toEqual([0.33, 0.333, 0.125, 0.99]);
});

test("criteria and lookups give the same from a shared index as a scan does", async () => {
  const random = fuzzRandom();
  const pairs = [
    ['COUNTIFS(A:A,">="&@,A:A,"<"&@+4)', "SUMPRODUCT(ISNUMBER(A:A)*(A:A>=@)*(A:A<@+4))"],
    ['SUMIFS(C:C,A:A,"<="&@,B:B,"x")', 'SUM(IF(ISNUMBER(A:A)*(A:A<=@)*(B:B="x"),C:C))'],
    ['SUMIF(A:A,">"&@,C:C)', "SUM(IF(ISNUMBER(A:A)*(A:A>@),C:C))"],
    ["COUNTIF(A$1:A#,@)", "SUM(ISNUMBER(A$1:A#)*(A$1:A#=@))"],
    ["XLOOKUP(@+0.5,A:A,C:C,0,-1,-1)", 'MAX(IF(ISNUMBER(A:A)*(A:A=MAXIFS(A:A,A:A,"<="&@)),C:C))'],
  ];
  const rows = range(120).map((at) => {
    const filled = (text) => text.replaceAll("@", `${at % 20}`).replaceAll("#", `${at + 1}`);
    const agreements = pairs.map(([indexed, scanned]) => filled(`=${indexed}=${scanned}`));
    return [random.pick([null, "a", ...range(20)]), random.pick(["x", "X", "y"]), at + 1, ...agreements];
  });
  const book = bookOf({ S: rows });
  await calculate(book, []);
  expect(new Set(book.sheet(0).rows.flatMap((values) => values.slice(3)))).toEqual(new Set([true]));
});
