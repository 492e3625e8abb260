import { expect, test } from "vitest";
import { typed } from "./reading.js";

const column = (cells, header = "X") => {
  const lines = cells.map((cell, at) => `name ${"abcdef"[at]};${cell}`);
  return typed([`Name;${header}`, ...lines].join("\n")).rows.map((row) => row[1]);
};

test.each([
  "15. März 2024",
  "15. Mrz 24",
  "15 mars 2024",
  "vendredi 15 mars 2024",
  "Freitag, 15. März 2024",
  "15 de marzo de 2024",
  "15 de março de 2024",
  "15-mrt-2024",
  "15 marca 2024 r.",
  "15. března 2024",
  "15. maaliskuuta 2024",
  "2024. március 15.",
  "15 марта 2024 г.",
  "15 Μαρτίου 2024",
  "Friday, March 15th, 2024",
])("%s is a date", (text) => {
  expect(column([text])).toEqual(["2024-03-15T00:00:00.000Z"]);
});

test("a time keeps its offset, and its day", () => {
  expect(column(["2024-03-31T21:30:00-05:00", "2024-04-01 00:15+0530", "2024-04-01T00:15:00+00:00"])).toEqual([
    "2024-03-31T21:30:00-05:00",
    "2024-04-01T00:15:00+05:30",
    "2024-04-01T00:15:00.000Z",
  ]);
});

test("a number is a date only under a header that says so", () => {
  expect(column(["20240315", "45366"], "Order date")).toEqual(["2024-03-15T00:00:00.000Z", "2024-03-15T00:00:00.000Z"]);
  expect(column(["20240315", "45366"], "Sales to date")).toEqual([20240315, 45366]);
});

test("hours are durations, and what may be minutes or a score stays text", () => {
  expect(column(["7:30", "26:15", "2:05 PM"])).toEqual(["07:30:00", "26:15:00", "14:05:00"]);
  expect(column(["3:47", "4:12"])).toEqual(["3:47", "4:12"]);
});

test.each([
  [
    ["200,-", "1.000,--", "€ 35,–", "0,50"],
    [200, 1000, 35, 0.5],
  ],
  [
    ["Fr. 1'200.–", "Fr. 3.50"],
    [1200, 3.5],
  ],
  [
    ["200:-", "1 200 kr"],
    [200, 1200],
  ],
  [
    ["12 kg", "0.5 kg"],
    [12, 0.5],
  ],
  [
    ["$ -", "$ (5.00)"],
    [null, -5],
  ],
  [
    ["1.250,00 TL", "₺300,50"],
    [1250, 300.5],
  ],
  [
    ["12 500,00 руб.", "800,50 руб."],
    [12500, 800.5],
  ],
  [
    ["120원", "85원"],
    [120, 85],
  ],
  [
    ["120円", "△15円"],
    [120, -15],
  ],
  [
    ["%18", "%0,5"],
    [0.18, 0.005],
  ],
  [
    ["١٢٠٠", "۳٫۵", "१९", "๔๒"],
    [1200, 3.5, 19, 42],
  ],
  [
    ["\u200f12.50 \u200f₪", "\u200f\u200e-350.00 \u200f₪"],
    [12.5, -350],
  ],
])("%j are numbers", (cells, numbers) => {
  expect(column(cells)).toEqual(numbers);
});

test("codes keep their form, and amounts under a like name don't", () => {
  for (const header of ["Account code", "Konto", "Sachkonto", "Version", "Artikelnr."]) {
    expect(column(["4000.10", "4000.1"], header)).toEqual(["4000.10", "4000.1"]);
  }
  expect(typed("Punkt;N / 1.1;5 / 1.2;6 / 1.10;7").rows.map(([code]) => code)).toEqual(["1.1", "1.2", "1.10"]);
  expect(column(["4000.10", "4000.1"], "Account balance")).toEqual([4000.1, 4000.1]);
  for (const cells of [
    ["1,2", "1,2,3"],
    ["(1)", "(2)"],
    ["5m", "3m"],
    ["Euro 5", "Euro 6"],
    ["٠١٢٣", "٤٥٦٧"],
    ["mW", "MW", "MW"],
  ])
    expect(column(cells)).toEqual(cells);
  expect(column(["ab1", "AB1", "AB1"], "SKU")).toEqual(["ab1", "AB1", "AB1"]);
});

test.each([
  ["codes", "Shop;In;N / a;EUR;5 / b;JPY;7", true],
  ["signs", "Shop;In;N / a;€;5 / b;$;7", true],
  ["names", "Shop;Währung;N / a;Euro;5 / b;Franken;7", true],
  ["one currency, spelt two ways", "Shop;Currency;N / a;EUR;5 / b;€;7 / c;eur;1", false],
  ["other codes", "Shop;Port;N / a;AMS;5 / b;CAD;7", false],
])("a column of %s is checked for mixed currencies", (_, text, isMixed) => {
  expect(typed(text).findings.includes("mixed-currencies")).toBe(isMixed);
});
