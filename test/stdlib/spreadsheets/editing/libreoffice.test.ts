// Random operations, done by us and by LibreOffice on the same workbooks, must leave the same cells.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import { expect, test } from "vitest";
import { escapeXml } from "../../../../stdlib/formats/xml/escape.js";
import { fuzzRandom, rounds } from "../../../support/fuzz.js";
import { needs } from "../../../support/programs.js";
import { tempDir } from "../../../support/temp.js";
import { plainOffice } from "../../render/office.js";
import { Bench, cellsOf } from "./bench.js";

const [SIZE, OPERATIONS] = [8, 5];
const random = fuzzRandom();
const letter = (column: number) => String.fromCharCode(65 + column);

/** Figures on "In". On "Calc" are formulas of them, and to the right, formulas of those. None is circular. */
function build(book: ExcelJS.Workbook) {
  const dollar = () => random.pick(["", "$"]);
  const cell = (column, row) => `${dollar()}${letter(column)}${dollar()}${row + 1}`;
  const span = () => [random.below(SIZE), random.below(SIZE)].sort();
  const one = () => cell(random.below(SIZE), random.below(SIZE));
  const range = ([left, right] = span(), [top, bottom] = span()) => `${cell(left, top)}:${cell(right, bottom + 1)}`;
  const formula = (on: string) => {
    const [first, last] = span();
    return random.pick([
      `${on}${one()}+${on}${one()}`,
      `SUM(${on}${range()})`,
      `ROWS(${on}${range()})*100+COLUMN(${on}${one()})`,
      `SUM(In!${letter(first)}:${letter(last)})`,
      `MAX(In!${first + 1}:${last + 1})`,
      "SUM(Block)",
    ]);
  };
  const [input, calc] = [book.addWorksheet("In"), book.addWorksheet("Calc")];
  for (let row = 0; row <= SIZE; row++) {
    input.addRow(Array.from({ length: SIZE }, () => 1 + random.below(99_999)));
    calc.addRow([...Array.from({ length: SIZE }, () => ({ formula: formula("In!") })), { formula: formula("") }]);
  }
  calc.fillFormula("J1:J6", "A1+In!$B2", Array(6).fill(0));
  calc.mergeCells("B11:D13");
  book.definedNames.add("In!$B$2:$E$6", "Block");
}

/** An operation, and the same in Basic. `names` are the sheets' as they stand. */
function randomStep(names: string[], step: number): [object, string] {
  const index = random.below(2);
  const [sheet, at, count] = [names[index], random.below(SIZE + 3), 1 + random.below(3)];
  const on = `book.Sheets(${index})`;
  const kind = random.pick(["Rows", "Rows", "Rows", "Columns", "Columns", "Columns", "rename", "set", "sort"]);
  if (kind === "rename") {
    names[index] = `It's ${step}`;
    return [{ op: "renameSheet", sheet, name: names[index] }, `${on}.Name = "${names[index]}"`];
  }
  if (kind === "set")
    return [
      { op: "set", sheet: 1, at: `${letter(count)}${at + 1}`, value: 7 },
      `book.Sheets(0).getCellByPosition(${count}, ${at}).Value = 7`,
    ];
  if (kind === "sort")
    return [
      { op: "sortRows", sheet: 1, at: "A1:Z30", by: letter(count), header: false },
      `sortBy(book.Sheets(0).getCellRangeByName("A1:Z30"), ${count})`,
    ];
  const [op, method] = random.pick([
    ["insert", "insertByIndex"],
    ["delete", "removeByIndex"],
  ]);
  return [
    { op: op + kind, sheet, at: kind === "Rows" ? at + 1 : letter(at), count },
    `${on}.${kind}.${method}(${at}, ${count})`,
  ];
}

const HELPERS = `
Function property(name, value)
  Dim made As New com.sun.star.beans.PropertyValue
  made.Name = name : made.Value = value : property = made
End Function
Sub sortBy(cells, column)
  Dim keys(0) As New com.sun.star.table.TableSortField
  keys(0).Field = column : keys(0).IsAscending = True
  cells.sort(Array(property("SortFields", keys()), property("ContainsHeader", False)))
End Sub`;

async function runBasic(dir: string, lines: string[]) {
  const folder = join(dir, "user/basic");
  const library = 'xmlns:library="http://openoffice.org/2000/library"';
  mkdirSync(join(folder, "Standard"), { recursive: true });
  writeFileSync(
    join(folder, "script.xlc"),
    `<library:libraries ${library}><library:library library:name="Standard" library:link="false"/></library:libraries>`,
  );
  writeFileSync(
    join(folder, "Standard/script.xlb"),
    `<library:library ${library} library:name="Standard"><library:element library:name="Steps"/></library:library>`,
  );
  const code = escapeXml(`${HELPERS}\nSub Main\n${lines.join("\n")}\nEnd Sub`);
  writeFileSync(
    join(folder, "Standard/Steps.xba"),
    `<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Steps" script:language="StarBasic">${code}</script:module>`,
  );
  await plainOffice(dir, ["macro:///Standard.Steps.Main"]);
}

/** The two spell a lost reference and a range of one cell differently, and pass on different errors. */
async function contents(bytes) {
  const book = await new ExcelJS.Workbook().xlsx.load(bytes);
  const spelt = (text) =>
    `${text}`
      .replace(/('([^']|'')+'|\w+)!(?=#REF)/g, "")
      .replace(/ → #.*/, " → error")
      .replace(/ → $/, " → 0");
  return book.worksheets.map((sheet) => ({
    name: sheet.name,
    merges: sheet.model.merges,
    cells: Object.fromEntries(Object.entries(cellsOf(sheet)).map(([address, text]) => [address, spelt(text)])),
  }));
}

test("random operations leave the formulas and values that LibreOffice leaves", async (context) => {
  needs(context, "soffice");
  const dir = tempDir();
  const [cases, lines] = [[], []];
  for (let round = 0; round < rounds(6, 100); round++) {
    const [bench, names] = [await Bench.of(build), ["In", "Calc"]];
    const steps = Array.from({ length: OPERATIONS }, (_, step) => randomStep(names, step));
    writeFileSync(join(dir, `${round}.xlsx`), bench.bytes);
    lines.push(
      `book = StarDesktop.loadComponentFromURL("file://${dir}/${round}.xlsx", "_blank", 0, Array(property("Hidden", True)))`,
      ...steps.map(([, basic]) => basic),
      `book.calculateAll() : book.storeToURL("file://${dir}/${round}-done.xlsx", Array(property("FilterName", "Calc MS Excel 2007 XML"))) : book.close(True)`,
    );
    const operations = steps.map(([operation]) => operation);
    await bench.edit(...operations);
    cases.push({ operations, ours: await contents(bench.bytes) });
  }
  await runBasic(dir, lines);
  for (const [round, { operations, ours }] of cases.entries()) {
    const theirs = await contents(readFileSync(join(dir, `${round}-done.xlsx`)));
    // LibreOffice unmerges cells whose first is deleted, where Excel keeps the rest merged.
    const isCut = operations.some(({ op }) => op.startsWith("delete")) && theirs[1].merges.length === 0;
    if (isCut) ours[1].merges = [];
    expect.soft(ours, JSON.stringify(operations)).toEqual(theirs);
  }
});
