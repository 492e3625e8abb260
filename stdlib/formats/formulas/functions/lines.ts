import type { Evaluation } from "../core/evaluation.js";
import { checkArraySize } from "../core/limits.js";
import { CALC, type Operand, type Scalar, type ValueArray } from "../core/operands.js";

export function indexes(length: number): number[] {
  checkArraySize(length);
  return Array.from({ length }, (_, at) => at);
}

/** An array seen as a list of rows, or of columns. */
export class Lines {
  readonly count: number;
  readonly length: number;
  private readonly values: ValueArray;
  private readonly areColumns: boolean;

  constructor(values: ValueArray, areColumns: boolean) {
    this.values = values;
    this.areColumns = areColumns;
    this.count = areColumns ? values.columns : values.rows;
    this.length = areColumns ? values.rows : values.columns;
  }

  /** How many may differ. Any after the last of these is the same as it. */
  get distinct(): number {
    return this.areColumns ? this.count : Math.min(this.count, this.values.held + 1);
  }

  at(line: number, place: number): Scalar {
    return this.areColumns ? this.values.at(place, line) : this.values.at(line, place);
  }

  /** These lines, and then the last of them `more` times. */
  pick(scope: Evaluation, lines: readonly number[], more = 0): Operand {
    if (lines.length === 0) return CALC;
    const lineAt = (at: number): number => lines[at] ?? (lines.at(-1) as number);
    if (this.areColumns)
      return scope.make(this.length, lines.length, (row, at) => this.at(lineAt(at), row), this.values.held);
    return scope.make(lines.length + more, this.length, (at, column) => this.at(lineAt(at), column), lines.length);
  }
}
