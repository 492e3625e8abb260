import { type Area, areaAt, areaText, keyOf, type Position, positionsIn, sizeOf } from "../workbook/address.js";
import { ErrorValue, type Value } from "../workbook/values.js";
import { type Formula, sheetsOf, valueAt, type Workbook } from "../workbook/workbook.js";
import { type Compiled, createCompiler } from "./compile.js";
import type { Engine } from "./engine.js";
import { inputsFirst, type Vertex } from "./graph.js";

/** A formula to be calculated. */
export interface Job extends Vertex, Compiled {
  sheet: number;
  formula: Formula;
  cells: Position[];
  /** It had no value, so it was written as typed, not by Excel. */
  isNew: boolean;
}

/** Inputs and formulas together, so that a calculation fits in the default memory. A formula costs about five inputs. */
export const MAX_ENGINE_CELLS = 400_000;
const FORMULA_COST = 5;
/** Each is tracked even if it is not calculated. This is three whole columns, and most of the default memory. */
const MAX_ARRAY_CELLS = 3_200_000;
export const FINDS_OWN_CELLS = /^(INDIRECT|OFFSET)$/;
export const SKIPS_SUBTOTALS = /^(SUBTOTAL|AGGREGATE)$/;
const KNOWS_CALENDAR =
  /^(DATE\w*|DAY|DAYS360|MONTH|YEAR\w*|TODAY|NOW|E(O?MONTH|DATE)|\w*WEEK\w+|\w*WORKDAY.*|TEXT|COUP\w+)$/;
const ENGINE_FAILURES: Readonly<Record<string, string>> = {
  "#ERROR!": "it is not a valid formula",
  "#CIRC!": "it depends on itself",
  "#N/IMPL!": "the calculator can't do it",
  "#SPILL!": "its several values would cover cells that are not empty",
};

export function calls(job: Job, pattern: RegExp): boolean {
  return job.calls.some((name) => pattern.test(name));
}

function checkArrays(book: Workbook): void {
  const areas = sheetsOf(book).flatMap(({ formulas }) => [...formulas.values()].flatMap(({ area }) => area ?? []));
  const cells = areas.reduce((sum, area) => sum + sizeOf(area), 0);
  if (cells <= MAX_ARRAY_CELLS) return;
  const limit = MAX_ARRAY_CELLS.toLocaleString("en");
  throw new RangeError(
    `${book.path} is too large: its array formulas fill more than ${limit} cells. Ask for a copy with their values.`,
  );
}

export function jobsOf(book: Workbook, isNew: ReadonlySet<Formula>): Job[] {
  checkArrays(book);
  const compile = createCompiler(book);
  return sheetsOf(book).flatMap(({ formulas }, sheet) =>
    Array.from(formulas.values(), (formula) => {
      const cells = [...positionsIn(formula.area ?? areaAt(formula))];
      const job: Job = {
        ...compile(sheet, formula),
        sheet,
        formula,
        cells,
        isNew: isNew.has(formula),
        inputs: [],
        users: [],
      };
      if (book.date1904 && calls(job, KNOWS_CALENDAR)) job.problem ??= "the calculator has no 1904 date system";
      return job;
    }),
  );
}

/** Gives the engine the columns that the jobs read. Whole columns, since SUMIF may read past the range it is given. */
function loadInputs(book: Workbook, engine: Engine, jobs: Job[]): void {
  const readsAll = jobs.some((job) => calls(job, FINDS_OWN_CELLS));
  const spans = book.names.map(() => new Map<string, Area>());
  const outputs = book.names.map(() => new Set<number>());
  for (const job of jobs) {
    for (const { sheet, area } of job.references) spans[sheet]?.set(`${area.left} ${area.right}`, area);
    for (const cell of job.cells) outputs[job.sheet]?.add(keyOf(cell));
  }
  const formulaCells = FORMULA_COST * outputs.reduce((sum, { size }) => sum + size, 0);
  const inputs: Array<[number, Position, NonNullable<Value>]> = [];
  sheetsOf(book).forEach(({ rows, hiddenRows }, sheet) => {
    const isRead: boolean[] = [];
    for (const { left, right } of spans[sheet]?.values() ?? [])
      for (let at = left; at <= right; at++) isRead[at] = true;
    rows.forEach((values, row) => {
      values?.forEach((value, column) => {
        if (value === undefined || value === null || !(readsAll || isRead[column])) return;
        if (!outputs[sheet]?.has(keyOf({ row, column }))) inputs.push([sheet, { row, column }, value]);
      });
      if (inputs.length + formulaCells <= MAX_ENGINE_CELLS) return;
      throw new RangeError(`the calculation spans more than ${MAX_ENGINE_CELLS.toLocaleString("en")} cells`);
    });
    if (jobs.some((job) => calls(job, SKIPS_SUBTOTALS))) for (const row of hiddenRows) engine.hideRow(sheet, row);
  });
  engine.reserve(inputs.length + formulaCells);
  for (const input of inputs) engine.setValue(...input, book.date1904 ?? false);
}

/** Excel puts 15 digits of a number into text, where the engine puts 17. */
function withExcelDigits(value: Value, { text }: Job): Value {
  if (typeof value !== "string" || !/&|CONCAT|TEXTJOIN/.test(text)) return value;
  return value.replace(/\d+\.\d+/g, (digits) =>
    digits.length > 16 ? String(Number(Number(digits).toPrecision(15))) : digits,
  );
}

/** Gives each job's values, or marks its problem. A job whose values now fill other cells is in `moved`. */
export function evaluate(
  book: Workbook,
  engine: Engine,
  jobs: Job[],
): { values: Map<Job, Value[]>; moved: Map<Job, Area> } {
  loadInputs(book, engine, jobs);
  const probes = inputsFirst(jobs).map((job) => {
    const { formula, sheet } = job;
    engine.setFormula(sheet, formula, job.text, formula.spills ? undefined : formula.area);
    return { job, readers: job.cells.map((cell) => engine.probe(sheet, cell)) };
  });
  engine.evaluate();
  const values = new Map<Job, Value[]>();
  const moved = new Map<Job, Area>();
  for (const { job, readers } of probes) {
    const { formula, sheet } = job;
    const results = readers.map((read) => withExcelDigits(read(), job));
    values.set(job, results);
    if (results[0] instanceof ErrorValue) job.problem = ENGINE_FAILURES[results[0].text];
    const area = formula.area && !formula.spills ? formula.area : engine.spillOf(sheet, formula);
    if (job.problem || areaText(area) === areaText(formula.area ?? areaAt(formula))) continue;
    const own = new Set(job.cells.map(keyOf));
    const cells = book.sheet(sheet);
    const isTaken = (cell: Position): boolean =>
      !own.has(keyOf(cell)) && ((valueAt(cells, cell) ?? null) !== null || cells.formulas.has(keyOf(cell)));
    if (!formula.spills) job.problem = "it gives several values where the file expects one";
    else if ([...positionsIn(area)].some(isTaken)) job.problem = ENGINE_FAILURES["#SPILL!"];
    else moved.set(job, area);
  }
  return { values, moved };
}
