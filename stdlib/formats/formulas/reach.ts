import { CellRange } from "./core/operands.js";
import { rangesOf } from "./core/operators.js";
import { countBelow } from "./core/value-index.js";
import type { FormulaTask, SheetArea } from "./tasks.js";

/** A range with more columns is filed once for its sheet, not under each column. */
const MAX_FILED_COLUMNS = 16;

/** The ranges that formulas read in one column, or the wide ones of a sheet. Each is found at most once. */
class Readers {
  private readonly ranges: CellRange[] = [];
  private readonly tasks: FormulaTask[] = [];
  /** Places in those lists, by their top row. */
  private order: number[] | undefined;
  private tops = new Int32Array();
  /** A binary tree over `order`: the lowest row that a range under each node reaches, or -1 once all are found. */
  private lowest = new Int32Array();

  add(range: CellRange, task: FormulaTask): void {
    this.ranges.push(range);
    this.tasks.push(task);
  }

  take(area: SheetArea, found: (task: FormulaTask) => void): void {
    this.order ??= this.arrange();
    this.search(1, 0, this.lowest.length / 2, countBelow(this.tops, area.bottom + 1), area, found);
  }

  private arrange(): number[] {
    const rangeAt = (at: number): CellRange => this.ranges[at] as CellRange;
    const order = this.ranges.map((_, at) => at).sort((a, b) => rangeAt(a).top - rangeAt(b).top);
    const leaves = 2 ** Math.ceil(Math.log2(order.length));
    this.tops = new Int32Array(order.length);
    this.lowest = new Int32Array(2 * leaves).fill(-1);
    order.forEach((at, place) => {
      this.tops[place] = rangeAt(at).top;
      this.lowest[leaves + place] = rangeAt(at).bottom;
    });
    for (let node = leaves - 1; node > 0; node--) this.mend(node);
    return order;
  }

  private mend(node: number): void {
    this.lowest[node] = Math.max(this.lowest[2 * node] as number, this.lowest[2 * node + 1] as number);
  }

  private search(
    node: number,
    first: number,
    size: number,
    end: number,
    area: SheetArea,
    found: (task: FormulaTask) => void,
  ): void {
    if (first >= end || (this.lowest[node] as number) < area.top) return;
    if (size > 1) {
      this.search(2 * node, first, size / 2, end, area, found);
      this.search(2 * node + 1, first + size / 2, size / 2, end, area, found);
      this.mend(node);
      return;
    }
    const at = this.order?.[first] as number;
    const { left, right } = this.ranges[at] as CellRange;
    if (left > area.right || right < area.left) return;
    this.lowest[node] = -1;
    found(this.tasks[at] as FormulaTask);
  }
}

/** The formulas among `tasks` that read any of the areas, and, if `follows`, those that read them in turn. */
export function readersOf(
  tasks: readonly FormulaTask[],
  areas: readonly SheetArea[],
  follows: boolean,
): Set<FormulaTask> {
  const reached = new Set<FormulaTask>();
  if (areas.length === 0) return reached;
  const sheets: Array<{ columns: Readers[]; wide?: Readers }> = [];
  const file = (range: CellRange, task: FormulaTask): void => {
    sheets[range.sheet] ??= { columns: [] };
    const sheet = sheets[range.sheet] as (typeof sheets)[number];
    if (range.columns > MAX_FILED_COLUMNS) {
      sheet.wide ??= new Readers();
      sheet.wide.add(range, task);
      return;
    }
    for (let column = range.left; column <= range.right; column++) {
      sheet.columns[column] ??= new Readers();
      sheet.columns[column]?.add(range, task);
    }
  };
  for (const task of tasks) {
    for (const locate of task.compiled.inputs) {
      const located = locate(task);
      if (located instanceof CellRange) file(located, task);
      else for (const range of rangesOf(located) ?? []) file(range, task);
    }
  }
  const queue = [...areas];
  const found = (task: FormulaTask): void => {
    if (follows && !reached.has(task)) queue.push(task);
    reached.add(task);
  };
  for (const area of queue) {
    const { columns = [], wide } = sheets[area.sheet] ?? {};
    wide?.take(area, found);
    for (let column = area.left; column <= Math.min(area.right, columns.length - 1); column++)
      columns[column]?.take(area, found);
  }
  return reached;
}
