import { describe, expect, test } from "vitest";
import { calculate } from "../../../stdlib/formats/formulas/calculate.js";
import { FUNCTIONS } from "../../../stdlib/formats/formulas/functions/all.js";
import { fuzzRandom, rounds } from "../../support/fuzz.js";
import { bookOf, resultOf, shownAt } from "./books.js";
import { CALLS } from "./calls.js";
import { EXAMPLES } from "./examples.js";

const DATABASE = {
  DSUM: 36,
  DAVERAGE: 12,
  DMAX: 18,
  DMIN: 8,
  DPRODUCT: 1440,
  DSTDEV: Math.sqrt(28),
  DSTDEVP: Math.sqrt(56 / 3),
  DVAR: 28,
  DVARP: 56 / 3,
  DCOUNT: 3,
  DCOUNTA: 3,
  DGET: "#NUM!",
};

describe.each(Object.entries(EXAMPLES))("%s", (_, examples) => {
  test.each(Object.entries(examples))("=%s", async (formula, expected) => {
    expect(await resultOf(formula)).toEqual(expected);
  });
});

test.each(Object.entries(DATABASE))("%s takes the records that meet any row of criteria", async (name, expected) => {
  const rows = [
    ["Tree", "Height", null, "Tree", "Height", `=${name}(A1:B5,"height",D1:E3)`],
    ["Apple", 18, null, "App", ">9"],
    ["Pear", 8, null, "Pear"],
    ["Apple", 9],
    ["Apple crab", 10],
  ];
  const book = bookOf({ Trees: rows });
  await calculate(book, []);
  expect(shownAt(book, "F1")).toEqual(expected);
});

test("every function is tried, under one of its names", () => {
  const formulas = [...CALLS, ...Object.values(EXAMPLES).flatMap(Object.keys)].join(" ").replaceAll("_xlfn.", "");
  const tried = new Set(
    [...Object.keys(DATABASE), ...formulas.match(/[\w.]+(?=\()/g)].map((name) => FUNCTIONS.get(name)),
  );
  expect([...FUNCTIONS].filter(([, definition]) => !tried.has(definition)).map(([name]) => name)).toEqual([]);
});

test("no function throws, whatever it is given", async () => {
  const odd = [
    "A1:B3",
    "{1,-2}",
    "B5",
    '"x"',
    "-1",
    "0",
    "2",
    "1E+300",
    "F3",
    "",
    "(A1,A2)",
    "LAMBDA(x,x)",
    "TRUE",
    "0.5",
  ];
  const random = fuzzRandom();
  for (const [name, { parameters }] of FUNCTIONS) {
    const count = parameters.filter(({ takes }) => takes !== "scope").length;
    for (let left = rounds(4, 300); left > 0; left--) {
      const formula = `${name}(${Array.from({ length: count }, () => random.pick(odd))})`;
      const values = [await resultOf(formula).catch((error) => expect.fail(`${formula}: ${error?.stack}`))].flat(2);
      expect(
        values.filter((value) => value === undefined || (typeof value === "number" && !Number.isFinite(value))),
        formula,
      ).toEqual([]);
    }
  }
});

test("the 1904 date system counts from its own first day", async () => {
  const formula =
    'HSTACK(DATE(2024,3,15),YEAR(0),WEEKDAY(0),TEXT(1,"yyyy-mm-dd"),"3/15/2024"+0,"12:00"+0,EOMONTH(0,1))';
  expect(await resultOf(formula, { date1904: true })).toEqual([[43904, 1904, 6, "1904-01-02", 43904, 0.5, 59]]);
});

test.each([
  ["SEQUENCE(1048576,16384)", "an array of over 4,200,000 values"],
  ["SUM(ROW(A:A)*COLUMN(1:1))", "an array of over 4,200,000 values"],
  ["LET(f,LAMBDA(g,g(g)),f(f))", /calls itself over 1,024 deep|nested too deeply/],
  ['ROWS(REPT("x",30000+0*SEQUENCE(1000000)))', "over 100,000,000 steps"],
  ['TEXT(C1,"TT.MM.JJJJ")', "another language"],
  ['REGEXTEST("a","(?=a)")', "regular expression"],
  ['IFERROR(INDIRECT("[b.xlsx]S!A1"),0)', "another file"],
  ["VLOKUP(1,A:B,2)", 'Did you mean "VLOOKUP"?'],
])("=%s is refused", async (formula, reason) => {
  expect((await resultOf(formula)).failed).toMatch(reason);
});
