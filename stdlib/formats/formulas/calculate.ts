import { type Area, areaAt, type Position, placeOf } from "../workbook/address.js";
import { ErrorValue, type Value } from "../workbook/values.js";
import { type Formula, lacksValue, setValue, sheetsOf, valueAt, type Workbook } from "../workbook/workbook.js";
import { engineNames } from "./compile.js";
import { Engine } from "./engine.js";
import { connect, type Vertex, withUsers } from "./graph.js";
import { calls, evaluate, FINDS_OWN_CELLS, type Job, jobsOf, MAX_ENGINE_CELLS, SKIPS_SUBTOTALS } from "./jobs.js";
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

/** Each further round follows a formula that spilled into cells that others use. */
const MAX_ROUNDS = 5;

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
  const jobs = jobsOf(book, isNew);
  const cells = jobs.reduce((sum, job) => sum + job.cells.length, 0);
  const engine = await Engine.open(engineNames(book.names), Math.min(cells, MAX_ENGINE_CELLS));
  for (const job of jobs) {
    const unknown = job.calls.find((name) => !engine.knows(name));
    if (unknown) job.problem ??= `the calculator has no function ${unknown}`;
  }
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
    job.cells.forEach((cell, at) => {
      if (results || at === 0 || valueAt(book.sheet(job.sheet), cell) !== undefined)
        put(job.sheet, cell, results?.[at]);
    });
    if (!results) calculation.failed.push(problemOf(job, job.problem ?? "it uses a cell that could not be calculated"));
    else if (results[0] instanceof ErrorValue) calculation.errors.push(problemOf(job, `it gives ${results[0].text}`));
  }
  calculation.unchecked = kept.map((job) => problemOf(job, job.problem as string));
  return calculation;
}
