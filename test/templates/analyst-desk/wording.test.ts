import { expect, test } from "vitest";
import { amountIn } from "../../../templates/analyst-desk/graders/amounts.js";
import { checkFigures, named } from "../../../templates/analyst-desk/graders/statements.js";

const finds = (text: string, amount: number, precision?) => amountIn([text], amount, precision)(text).length > 0;

test.for([
  "$1,923,456.78",
  "1923456.78",
  "1923456.7800000003",
  "USD 1,923,457",
  "US$1,923,000.",
  "$1.92M",
  "1.923 million dollars",
  "$1,923k",
  "1.923.456,78 $",
  "1 923 456,78",
  "1\u202f923\u202f457",
  "1,92 Mio",
  "Revenue ($000)\t1,923",
  "in millions: 1.92",
  "398 1,923,457",
])("%s is 1,923,456.78", (text) => expect(finds(text, 1_923_456.78)).toBe(true));

test.for(["$1,923,456.79", "$1,923,458", "$1.93M", "$1.9M", "$2 million", "$11,923,457", "1.92", "$1.92k", "$M 1.92%"])(
  "%s is not 1,923,456.78",
  (text) => expect(finds(text, 1_923_456.78)).toBe(false),
);

test("a small number is not taken for millions, even when it is close", () => {
  expect(["Revenue ($M), slide 2", "about $2 million", "$2.00M"].map((text) => finds(text, 2_004_000))).toEqual([
    false,
    false,
    true,
  ]);
});

test("to the cent, nothing is rounded", () => {
  const found = ["486211.3", "$486,211.30", "486,211", "$486K"].map((text) => finds(text, 486_211.3, "cent"));
  expect(found).toEqual([true, true, false, false]);
});

const figures = [named("North", 486_000), named("South", 351_000), named("West", 162_000)];

test.for([
  "North\t141\t$486,000\nSouth\t110\t$351,000\nWest\t72\t$162,000",
  "$486K\tNORTH\n$351K\tSOUTH\n$162K\tWEST",
  "North leads\nRegion\tNorth\tSouth\tWest\nOrders\t141\t110\t72\nRevenue\t486,000\t351,000\t162,000",
  "North\n$486K\nSouth\n$351K\nWest\n$162K",
  "We made $486,000 in the\nNorth, $351,000 in the South and $162,000 in\nthe West.",
  "North, South and West made $486K, $351K and $162K respectively.",
])("figures go with their labels in %j", (text) => expect(checkFigures(text.split("\n"), figures)).toEqual([]));

test.for([
  "North\t$351,000\nSouth\t$486,000\nWest\t$162,000",
  "North\t$351K\nSouth\t$162K\nWest\t$486K\nNorth\t$351K",
  "North\tSouth\tWest\n486,000\t162,000\t351,000",
  "North made $351K, South $486K and West $162K.",
])("figures are mixed up in %j", (text) => {
  expect(checkFigures(text.split("\n"), figures)[0]).toContain("is there, but not as the figure for");
});
