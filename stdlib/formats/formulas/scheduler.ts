import { areaAt } from "../workbook/address.js";
import type { Workbook } from "../workbook/workbook.js";
import type { Compiler } from "./compile/compiler.js";
import { CellReader } from "./core/cell-reader.js";
import { Evaluation } from "./core/evaluation.js";
import { refuse, Uncalculable } from "./core/limits.js";
import { stretched } from "./core/mapping.js";
import { type Scalar, ValueArray } from "./core/operands.js";
import { countBelow } from "./core/value-index.js";
import type { ResultWriter } from "./results.js";
import type { FormulaTask } from "./tasks.js";

/** A formula that needs another evaluates it on the spot, this many deep. Then the stack is unwound, and they wait. */
const MAX_NESTING = 48;
const UNWIND = Symbol("unwind");
const CIRCULAR = "it depends on itself";
export const USES_UNCALCULATED = "it uses a cell that could not be calculated";

/** The formulas of one column that are to be evaluated, or have no value, from the top down. */
class Pending {
  readonly tasks: FormulaTask[] = [];
  tops = new Int32Array();
  bottoms = new Int32Array();
  /** For each place, a later one with nothing left to do between them. */
  private next = new Int32Array();

  arrange(): void {
    const tasks = this.tasks.sort((a, b) => a.top - b.top);
    this.tops = Int32Array.from(tasks.map((task) => task.top));
    this.bottoms = Int32Array.from(tasks.map((task) => task.bottom));
    this.next = new Int32Array(tasks.length + 1).map((_, at) => at);
  }

  /** The first place from here that still needs attention. */
  from(start: number): number {
    const { next } = this;
    let at = start;
    while (next[at] !== at) at = next[at] = next[next[at] as number] as number;
    return at;
  }

  finish(at: number): void {
    this.next[at] = at + 1;
  }
}

/** Evaluates stale formulas, each after those that it turns out to read. */
export class Scheduler {
  evaluated = 0;
  private readonly reader: CellReader;
  private readonly compiler: Compiler;
  private readonly writer: ResultWriter;
  private pending: Pending[][] = [];
  /** Each is needed by the one before. */
  private readonly active: FormulaTask[] = [];
  private nesting = 0;

  constructor(book: Workbook, compiler: Compiler, writer: ResultWriter) {
    this.reader = new CellReader(book, (sheet, top, left, bottom, right) =>
      this.settle(sheet, top, left, bottom, right),
    );
    this.compiler = compiler;
    this.writer = writer;
  }

  run(tasks: readonly FormulaTask[]): void {
    this.reader.forget();
    this.pending = [];
    for (const task of tasks) {
      if (task.state !== "stale" && task.state !== "absent") continue;
      this.pending[task.sheet] ??= [];
      const columns = this.pending[task.sheet] as Pending[];
      for (let column = task.left; column <= task.right; column++) {
        columns[column] ??= new Pending();
        columns[column]?.tasks.push(task);
      }
    }
    for (const column of this.pending.flat()) column.arrange();
    for (const task of tasks) {
      if (task.state !== "stale") continue;
      this.start(task);
      while (this.active.length > 0) {
        try {
          this.nesting = 0;
          this.evaluateLast();
        } catch (thrown) {
          if (thrown !== UNWIND) throw thrown;
        }
      }
    }
  }

  private settle(sheet: number, top: number, left: number, bottom: number, right: number): void {
    const columns = this.pending[sheet];
    for (let column = left; columns && column <= right && column < columns.length; column++) {
      const pending = columns[column];
      if (!pending) continue;
      const { tasks, tops, bottoms } = pending;
      for (
        let at = pending.from(countBelow(bottoms, top));
        at < tasks.length && (tops[at] as number) <= bottom;
        at = pending.from(at)
      ) {
        this.need(tasks[at] as FormulaTask);
        pending.finish(at);
      }
    }
  }

  private need(task: FormulaTask): void {
    if (task.state === "stale") {
      this.start(task);
      if (++this.nesting > MAX_NESTING) throw UNWIND;
      this.evaluateLast();
      this.nesting--;
    } else if (task.state === "active") {
      for (let at = this.active.lastIndexOf(task); at < this.active.length; at++)
        (this.active[at] as FormulaTask).isCircular = true;
      throw new Uncalculable(CIRCULAR);
    }
    if (task.state === "absent") throw new Uncalculable(USES_UNCALCULATED, task.isOutdated);
  }

  private start(task: FormulaTask): void {
    task.state = "active";
    task.isCircular = false;
    this.active.push(task);
  }

  private evaluateLast(): void {
    const task = this.active.at(-1) as FormulaTask;
    const { nesting, writer } = this;
    try {
      const result = this.resultOf(task);
      if (task.isCircular) throw new Uncalculable(CIRCULAR);
      const grown = writer.grown.length;
      writer.write(task, result);
      if (writer.grown.length > grown) this.reader.forget();
      task.state = "done";
      task.failure = undefined;
    } catch (thrown) {
      // A full stack may be the doing of the formulas that wait for this one, so it is tried again alone.
      const isOverflow = thrown instanceof RangeError && /call stack/.test(thrown.message);
      if (isOverflow && (nesting > 0 || this.active.at(-1) !== task)) throw UNWIND;
      if (!isOverflow && !(thrown instanceof Uncalculable)) throw thrown;
      this.giveUp(task, thrown instanceof Uncalculable ? thrown : new Uncalculable("it is nested too deeply"));
    }
    this.evaluated++;
    this.nesting = nesting;
    this.active.pop();
  }

  private giveUp(task: FormulaTask, failure: Uncalculable): void {
    task.failure = task.isCircular ? new Uncalculable(CIRCULAR) : failure;
    // A value from an earlier round is ours, not the stored one.
    task.isOutdated ||= failure.usesLost || task.result !== undefined;
    task.state = task.stored === undefined || task.isOutdated ? "absent" : "kept";
    if (task.state === "absent") this.writer.clear(task);
  }

  /** The Excel that stored a value knew its own region, which we only infer. */
  private checkRegion({ stored, isOutdated }: FormulaTask, result: Scalar): void {
    if (stored === undefined || isOutdated || !this.writer.differs(stored, result)) return;
    refuse("it reads a date in text, whose order of day and month depends on the computer");
  }

  private resultOf(task: FormulaTask): Scalar | ValueArray {
    const { sheet, formula, compiled } = task;
    const scope = new Evaluation(this.reader, sheet, formula.row, formula.column, this.compiler.resolve);
    if (!formula.spills) scope.fixedArea = formula.area;
    const mayBecomeArray = task.isTyped && !formula.area;
    if (!(mayBecomeArray && compiled.intersects)) {
      const result = compiled.evaluate(scope);
      if (scope.usesRegion) this.checkRegion(task, stretched(result, 0, 0) ?? 0);
      if (!mayBecomeArray || !(scope.wasCut || (result instanceof ValueArray && result.size > 1))) return result;
    }
    // Excel does the same with a typed formula that would mean something else without the mark.
    formula.area = areaAt(formula);
    formula.spills = true;
    task.compiled = this.compiler.formula(sheet, formula, true);
    return this.resultOf(task);
  }
}
