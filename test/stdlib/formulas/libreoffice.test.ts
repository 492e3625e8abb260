import { readFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import { expect, test } from "vitest";
import { calculate } from "../../../stdlib/formats/formulas/calculate.js";
import { unescapeXml } from "../../../stdlib/formats/xml/escape.js";
import { fuzzRandom, rounds } from "../../support/fuzz.js";
import { needs } from "../../support/programs.js";
import { tempDir } from "../../support/temp.js";
import { unzipped } from "../../support/zipped.js";
import { plainOffice } from "../render/office.js";
import { bookOf, DATA, put, shownAt } from "./books.js";
import { CALLS } from "./calls.js";
import { formulaMaker } from "./random.js";

const COLUMN = 9;

/**
 * Where LibreOffice is known to differ from Excel, which the random formulas therefore avoid: it takes logical values
 * for numbers in ranges and in text, has other codes for errors, and shows a minus before a number that rounds to 0.
 * These calls are the rest, each with the value that the function's definition gives.
 */
const DIFFERENCES = {
  // It rounds a rank that Excel cuts short.
  "PERCENTRANK.EXC(A1:A6,50,6)": 0.714285,
  // Its normal distribution has nine digits here.
  "Z.TEST(A1:A6,25)": 0.162023431782127,
  // It finds a rate below -100%.
  "IRR({-700,120,150})": -0.443506941334741,
  // It doesn't know these by the prefix that Excel gives them.
  'IMREAL(IMTAN("4+3i"))': 0.00490825806749606,
  'IMREAL(IMCOT("4+3i"))': 0.00490118239430447,
  'IMREAL(IMSEC("4+3i"))': -0.065294027857947,
  'IMREAL(IMCSC("4+3i"))': -0.0754898329158637,
  'IMAGINARY(IMSINH("4+3i"))': 3.85373803791938,
  'IMAGINARY(IMCOSH("4+3i"))': 3.85115333481178,
  'IMREAL(IMSECH("4+3i"))': -0.0362534969158689,
  'IMREAL(IMCSCH("4+3i"))': -0.036275889628626,
};

async function valuesInLibreOffice(book) {
  const [dir, file] = [tempDir(), new ExcelJS.Workbook()];
  for (const [index, name] of book.names.entries()) {
    const [sheet, { rows, formulas }] = [file.addWorksheet(name), book.sheet(index)];
    for (const [row, values] of rows.entries()) {
      for (const [column, value] of (values ?? []).slice(0, COLUMN).entries()) {
        sheet.getCell(row + 1, column + 1).value = value?.text ? { error: value.text } : value;
      }
    }
    for (const { row, column, text, area } of formulas.values()) {
      const cell = sheet.getCell(row + 1, column + 1);
      cell.value = { formula: text, ...(area && { shareType: "array", ref: cell.address }) };
    }
  }
  await file.xlsx.writeFile(join(dir, "in.xlsx"));
  await plainOffice(dir, ["--convert-to", "xlsx", "--outdir", "out", "in.xlsx"]);
  const sheet = String(unzipped(readFileSync(join(dir, "out", "in.xlsx")))["xl/worksheets/sheet1.xml"]);
  return Array.from(sheet.matchAll(/<c r="J\d+"[^>]* t="(\w+)"><f.*?<v>(.*?)<\/v>/gs), ([, type, value]) =>
    type === "e" ? "#" : type === "str" ? unescapeXml(value) : Number(value),
  );
}

/** LibreOffice writes a logical value as a number, unless the formula's last step is a logical function. */
const comparable = (value) => (typeof value === "boolean" ? Number(value) : /^#[A-Z]/.test(value) ? "#" : value);
const agree = (a, b) =>
  a === b || (typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), 1e-4));

test("each function, and formulas made at random, give what LibreOffice gives", async (context) => {
  needs(context, "soffice");
  const formulas = [...CALLS, ...Array.from({ length: rounds(1500, 30_000) }, formulaMaker(fuzzRandom()))];
  const book = bookOf({ Data: DATA, Jan: [[1]], Feb: [[2]], "Mar 1": [[4]] });
  for (const [row, formula] of formulas.entries()) put(book.sheet(0), { row, column: COLUMN }, `=${formula}`);
  expect((await calculate(book, [])).failed).toEqual([]);
  const theirs = await valuesInLibreOffice(book);
  expect(theirs).toHaveLength(formulas.length);
  const results = formulas.map((formula, row) => ({
    formula,
    ours: comparable(shownAt(book, `J${row + 1}`)),
    expected: DIFFERENCES[formula] ?? theirs[row],
  }));
  expect(results.filter(({ ours, expected }) => !agree(ours, expected)).map((each) => JSON.stringify(each))).toEqual(
    [],
  );
});
