import { areaAt, contains, keyOf, placeOf } from "../workbook/address.js";
import { type Formula, sheetsOf, valueAt, type Workbook } from "../workbook/workbook.js";
import { Compiler } from "./compile/compiler.js";
import type { SheetCell } from "./compile/locators.js";
import { Uncalculable } from "./core/limits.js";
import { isError } from "./core/operands.js";
import { readersOf } from "./reach.js";
import { ResultWriter } from "./results.js";
import { Scheduler, USES_UNCALCULATED } from "./scheduler.js";
import { spellerFor } from "./spelling.js";
import { type FormulaTask, type SheetArea, tasksOf } from "./tasks.js";

export type { SheetArea, SheetCell };

export interface FormulaProblem {
  cell: SheetCell;
  where: string;
  formula: string;
  reason: string;
}

export interface Calculation {
  /** The cells whose value or formula is no longer what it was. */
  altered: SheetCell[];
  /** Formulas left with no value, those that keep one that could not be checked, and those that give an error. */
  failed: FormulaProblem[];
  unchecked: FormulaProblem[];
  errors: FormulaProblem[];
  /** How many formulas were evaluated. */
  evaluated: number;
}

/** Each further round follows a spill into cells that were read while they were empty. */
const MAX_ROUNDS = 32;

const areaOf = (cell: SheetCell | SheetArea): SheetArea =>
  "top" in cell ? cell : { sheet: cell.sheet, ...areaAt(cell) };

/**
 * Respells a formula that has no value as a file needs it, and says whether it was typed: just changed, in no file
 * yet, or not spelt as Excel stores it. Any other means what it would to Excel.
 */
function adopterOfTyped(book: Workbook, changes: readonly SheetArea[]): (sheet: number, formula: Formula) => boolean {
  const spell = spellerFor(book);
  const isOneCell = ({ top, left, bottom, right }: SheetArea): boolean => top === bottom && left === right;
  const isChangedOn = book.names.map((_, index) => {
    const own = changes.filter((area) => area.sheet === index);
    const cells = new Set(own.filter(isOneCell).map(({ top, left }) => keyOf({ row: top, column: left })));
    const areas = own.filter((area) => !isOneCell(area));
    return (formula: Formula): boolean => cells.has(keyOf(formula)) || areas.some((area) => contains(area, formula));
  });
  return (sheet, formula) => {
    const { text, isModern } = spell(formula.text, sheet, formula);
    const isAsStored = book.hasStoredFormulas && !isModern && text === formula.text.trim();
    if (isAsStored && !isChangedOn[sheet]?.(formula)) return false;
    formula.text = text;
    return true;
  };
}

/** Marks what the areas reach. A formula that finds its own cells may read any, and a blocked spill may now fit. */
function markReached(tasks: readonly FormulaTask[], areas: readonly SheetArea[]): Set<FormulaTask> {
  if (areas.length === 0) return new Set();
  const always = tasks.filter(
    ({ compiled, formula, stored }) => compiled.findsCells || (formula.spills && isError(stored)),
  );
  const reached = readersOf(tasks, [...areas, ...always], true);
  for (const task of always) reached.add(task);
  for (const task of reached) task.state = "stale";
  return reached;
}

/** The formulas that keep a stored value though an input is no longer what it was. */
function outdated(
  book: Workbook,
  tasks: readonly FormulaTask[],
  changes: readonly SheetArea[],
  writer: ResultWriter,
): FormulaTask[] {
  const kept = tasks.filter(({ state }) => state === "kept");
  if (kept.length === 0) return [];
  const differing = writer.altered.filter((cell) => {
    // A formula that had no value tells us nothing of what its readers once saw.
    const sheet = book.sheet(cell.sheet);
    if (cell.before === undefined && sheet.formulas.has(keyOf(cell))) return changes.length > 0;
    return writer.differs(cell.before, valueAt(sheet, cell));
  });
  return [...readersOf(kept, [...changes, ...differing.map(areaOf)], false)];
}

function problems(
  book: Workbook,
  tasks: readonly FormulaTask[],
  reasonOf: (task: FormulaTask) => string,
): FormulaProblem[] {
  return tasks.map((task) => ({
    cell: { sheet: task.sheet, row: task.row, column: task.column },
    where: placeOf(book.names[task.sheet] as string, task),
    formula: `=${task.formula.text}`,
    reason: reasonOf(task),
  }));
}

function report(book: Workbook, tasks: readonly FormulaTask[]): Pick<Calculation, "failed" | "unchecked" | "errors"> {
  const reasonOf = ({ failure }: FormulaTask): string => failure?.reason ?? "";
  const isConsequence = (task: FormulaTask): number => Number(reasonOf(task) === USES_UNCALCULATED);
  const causesFirst = (state: FormulaTask["state"]): FormulaTask[] =>
    tasks.filter((task) => task.state === state).sort((a, b) => isConsequence(a) - isConsequence(b));
  const erring = tasks.filter(({ state, result }) => state === "done" && isError(result));
  return {
    failed: problems(book, causesFirst("absent"), reasonOf),
    unchecked: problems(book, causesFirst("kept"), reasonOf),
    errors: problems(book, erring, ({ result }) => `it gives ${isError(result) ? result.text : ""}`),
  };
}

/**
 * Calculates, in place, the formulas that have no value and those that `changed` reaches, or all of them. One that
 * can't be calculated keeps its stored value if its inputs are as they were, and otherwise is left with none.
 */
export async function calculate(
  book: Workbook,
  changed: ReadonlyArray<SheetCell | SheetArea> | "all",
): Promise<Calculation> {
  if (sheetsOf(book).every(({ formulas }) => formulas.size === 0)) {
    return { altered: [], failed: [], unchecked: [], errors: [], evaluated: 0 };
  }
  const changes = changed === "all" ? [] : changed.map(areaOf);
  const writer = new ResultWriter(book);
  const compiler = new Compiler(book);
  const tasks = tasksOf(book, compiler, adopterOfTyped(book, changes));
  const first =
    changed === "all" ? tasks : tasks.filter(({ stored, formula }) => stored === undefined || formula.isStale);
  for (const task of first) {
    task.state = "stale";
    task.isOutdated = (task.stored === undefined || task.formula.isStale === true) && changes.length > 0;
    if (task.isTyped) writer.touch(task.sheet, task);
  }
  if (first.length < tasks.length) markReached(tasks, [...changes, ...first]);
  const scheduler = new Scheduler(book, compiler, writer);
  for (let round = 1; tasks.some(({ state }) => state === "stale"); round++) {
    scheduler.run(tasks);
    const grown = writer.grown.splice(0);
    const lost = outdated(book, tasks, changes, writer);
    for (const task of [...lost, ...readersOf(tasks, lost, true)]) task.isOutdated = true;
    for (const task of lost) task.state = "stale";
    const again = markReached(tasks, [...grown, ...lost]);
    if (round < MAX_ROUNDS) continue;
    for (const task of [...lost, ...again]) {
      task.state = "absent";
      task.failure = new Uncalculable("it depends on a spill whose size keeps changing");
      writer.clear(task);
    }
  }
  return { altered: writer.finish(), ...report(book, tasks), evaluated: scheduler.evaluated };
}
