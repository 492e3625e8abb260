import { type Area, areaAt, areaText, keyOf, type Position, placeOf, positionsIn } from "../model/address.js";
import { ErrorValue, type Value } from "../model/values.js";
import { checkSize, type Formula, lacksValue, setValue, sheetsOf, valueAt, type Workbook } from "../model/workbook.js";
import { type Compiled, createCompiler } from "./compile.js";
import { Engine } from "./engine.js";
import { connect, inputsFirst, type Vertex, withUsers } from "./graph.js";
import { needsArrayMark, storedSpelling } from "./spelling.js";

export interface SheetCell extends Position {
  sheet: number;
}

export interface Problem {
  where: string;
  formula: string;
  reason: string;
}

export interface Calculation {
  /** The cells whose value or formula is no longer what it was. */
  altered: SheetCell[];
  /** Formulas left with no value, those that keep one that could not be checked, and those that give an error. */
  failed: Problem[];
  unchecked: Problem[];
  errors: Problem[];
}

interface Job extends Vertex, Compiled {
  sheet: number;
  formula: Formula;
  cells: Position[];
  /** It had no value, so it was written as typed, not by Excel. */
  isNew: boolean;
}

/** Inputs and formulas together. The engine takes about a kilobyte and 20 microseconds for each. */
const MAX_ENGINE_CELLS = 400_000;
/** Each further round follows a formula that spilled into cells that others use. */
const MAX_ROUNDS = 5;
const FINDS_OWN_CELLS = /^(INDIRECT|OFFSET)$/;
const SKIPS_SUBTOTALS = /^(SUBTOTAL|AGGREGATE)$/;
const KNOWS_CALENDAR =
  /^(DATE\w*|DAY|DAYS360|MONTH|YEAR\w*|TODAY|NOW|E(O?MONTH|DATE)|\w*WEEK\w+|\w*WORKDAY.*|TEXT|COUP\w+)$/;
const ENGINE_FAILURES: Readonly<Record<string, string>> = {
  "#ERROR!": "it is not a valid formula",
  "#CIRC!": "it depends on itself",
  "#N/IMPL!": "the calculator can't do it",
  "#SPILL!": "its several values would cover cells that are not empty",
};

function calls(job: Job, pattern: RegExp): boolean {
  return job.calls.some((name) => pattern.test(name));
}

function cellsOf(book: Workbook, formula: Formula): Position[] {
  const area = formula.area ?? areaAt(formula);
  checkSize(book.path, (area.bottom - area.top + 1) * (area.right - area.left + 1));
  return [...positionsIn(area)];
}

function jobsOf(book: Workbook, engine: Engine, isNew: ReadonlySet<Formula>): Job[] {
  const compile = createCompiler(book);
  return sheetsOf(book).flatMap(({ formulas }, sheet) =>
    Array.from(formulas.values(), (formula) => {
      const cells = cellsOf(book, formula);
      const job: Job = {
        ...compile(sheet, formula),
        sheet,
        formula,
        cells,
        isNew: isNew.has(formula),
        inputs: [],
        users: [],
      };
      const unknown = job.calls.find((name) => !engine.knows(name));
      if (unknown) job.problem ??= `the calculator has no function ${unknown}`;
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
      if (inputs.length + 2 * jobs.length <= MAX_ENGINE_CELLS) return;
      throw new RangeError(`the calculation spans more than ${MAX_ENGINE_CELLS.toLocaleString("en")} cells`);
    });
    if (jobs.some((job) => calls(job, SKIPS_SUBTOTALS))) for (const row of hiddenRows) engine.hideRow(sheet, row);
  });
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
function evaluate(book: Workbook, engine: Engine, jobs: Job[]): { values: Map<Job, Value[]>; moved: Map<Job, Area> } {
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

/** The jobs that a change reaches. With `everything`, one that can't be calculated keeps its value and is `kept`. */
function reachedBy(jobs: Job[], changes: Vertex[], everything: boolean): { stale: Job[]; kept: Job[] } {
  const kept = jobs.filter((job) => everything && job.problem && !job.isNew);
  const barriers = new Set<Vertex>(kept);
  const isSeed = (job: Job): boolean => everything || job.isNew || (changes.length > 0 && calls(job, FINDS_OWN_CELLS));
  const reach = (seeds: Job[]): Job[] => {
    const reached = withUsers([...changes, ...seeds.filter((job) => !barriers.has(job))], barriers);
    return jobs.filter((job) => reached.has(job));
  };
  const stale = reach(jobs.filter(isSeed));
  // A subtotal passes over other subtotals only if the engine has them as formulas.
  const subtotals = stale.some((job) => calls(job, SKIPS_SUBTOTALS))
    ? jobs.filter((job) => calls(job, SKIPS_SUBTOTALS))
    : [];
  return { stale: subtotals.length ? reach([...stale, ...subtotals]) : stale, kept };
}

/** The stale jobs that have no problem, and use none that has. */
function calculable(stale: Job[], kept: Job[]): Job[] {
  const faulty = stale.filter(({ problem }) => problem);
  const unseen = faulty.length > 0 ? stale.filter((job) => calls(job, FINDS_OWN_CELLS)) : [];
  const spoilt = withUsers([...faulty, ...unseen], new Set(kept));
  return stale.filter((job) => !spoilt.has(job));
}

async function round(
  book: Workbook,
  changed: readonly SheetCell[],
  isNew: ReadonlySet<Formula>,
  everything: boolean,
): Promise<{ stale: Job[]; kept: Job[]; values: Map<Job, Value[]>; moved: Map<Job, Area> }> {
  const engine = await Engine.open(book.names);
  const jobs = jobsOf(book, engine, isNew);
  const changes = changed.map((cell) => ({ sheet: cell.sheet, cells: [cell], references: [], inputs: [], users: [] }));
  connect([...jobs, ...changes]);
  const { stale, kept } = reachedBy(jobs, changes, everything);
  try {
    const results = evaluate(book, engine, calculable(stale, kept));
    engine.close(false);
    return { stale, kept, ...results };
  } catch (error) {
    engine.close(true);
    const { message } = error as Error;
    const reason = /spans more/.test(message)
      ? message
      : `the calculator failed (${message}), as on a long circle of references`;
    for (const job of stale) job.problem ??= reason;
    return { stale, kept, values: new Map(), moved: new Map() };
  }
}

/** Gives the formulas that have no value the spelling that a file needs, and lets them spill. */
function adoptNew(book: Workbook): Set<Formula> {
  const names = new Set(
    [...(book.definedNames ?? []), ...(book.tables?.() ?? [])].map(({ name }) => name.toLowerCase()),
  );
  const found = sheetsOf(book).flatMap((sheet) =>
    [...sheet.formulas.values()].filter((each) => lacksValue(sheet, each)),
  );
  for (const formula of found) {
    formula.text = storedSpelling(formula.text, (name) => names.has(name.toLowerCase()));
    if (formula.area) continue;
    formula.spills = true;
    if (needsArrayMark(formula.text)) formula.area = areaAt(formula);
  }
  return new Set(found);
}

/**
 * Calculates, in place, the formulas that have no value and those that `changed` reaches, or all of them. The others
 * keep what Excel gave them. One that can't be calculated is left with no value rather than a stale one.
 */
export async function calculate(book: Workbook, changed: readonly SheetCell[] | "all"): Promise<Calculation> {
  const calculation: Calculation = { altered: [], failed: [], unchecked: [], errors: [] };
  if (sheetsOf(book).every(({ formulas }) => formulas.size === 0)) return calculation;
  const isNew = adoptNew(book);
  const put = (sheet: number, cell: Position, value: Value | undefined): void => {
    const shown = typeof value === "number" ? (book.shownAs?.(sheet, cell, value) ?? value) : value;
    setValue(book.sheet(sheet), cell, shown);
    calculation.altered.push({ sheet, row: cell.row, column: cell.column });
  };
  const next = (): ReturnType<typeof round> =>
    round(book, changed === "all" ? [] : [...changed, ...calculation.altered], isNew, changed === "all");
  let outcome = await next();
  for (let rounds = 1; outcome.moved.size > 0 && rounds < MAX_ROUNDS; rounds++) {
    for (const [job, area] of outcome.moved) {
      for (const cell of job.cells) put(job.sheet, cell, undefined);
      job.formula.area = area;
      isNew.add(job.formula);
    }
    outcome = await next();
  }
  const { stale, kept, values, moved } = outcome;
  for (const job of moved.keys()) job.problem = "the number of its values keeps changing";
  const problemOf = ({ sheet, formula }: Job, reason: string): Problem => ({
    where: placeOf(book.names[sheet] as string, formula),
    formula: `=${formula.text}`,
    reason,
  });
  const good = new Set(calculable(stale, kept));
  // Causes come before their consequences.
  for (const job of stale.toSorted((a, b) => Number(!a.problem) - Number(!b.problem))) {
    const results = good.has(job) ? values.get(job) : undefined;
    for (const [at, cell] of job.cells.entries()) put(job.sheet, cell, results?.[at]);
    if (!results) calculation.failed.push(problemOf(job, job.problem ?? "it uses a cell that could not be calculated"));
    else if (results[0] instanceof ErrorValue) calculation.errors.push(problemOf(job, `it gives ${results[0].text}`));
  }
  calculation.unchecked = kept.map((job) => problemOf(job, job.problem as string));
  return calculation;
}
