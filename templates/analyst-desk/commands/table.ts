import type { Grade } from "../tasks.js";

const LEAST_WIDTH = 8;
const HEADINGS = ["task", "produced", "correct"];

/** Prints a row as each task is graded, since a model can take minutes over one. */
export class ScoreTable {
  readonly #headings: string[];
  readonly #grades: Grade[] = [];

  constructor(moreHeadings: string[] = []) {
    this.#headings = [...HEADINGS, ...moreHeadings];
    this.#print(this.#headings);
  }

  add(task: string, grade: Grade, more: unknown[] = [], notes: string[] = []): void {
    this.#grades.push(grade);
    this.#print([task, grade.produced ? "yes" : "no", grade.correct ? "yes" : "no", ...more]);
    for (const line of [...notes, ...grade.problems]) console.log(`  - ${line}`);
  }

  /** Prints the totals, and returns whether every task was correct. */
  finish(more: unknown[] = []): boolean {
    const share = (key: "produced" | "correct"): string =>
      `${this.#grades.filter((grade) => grade[key]).length}/${this.#grades.length}`;
    this.#print(["all", share("produced"), share("correct"), ...more]);
    return this.#grades.every(({ correct }) => correct);
  }

  #print(cells: unknown[]): void {
    const widths = this.#headings.map(({ length }) => Math.max(length, LEAST_WIDTH));
    const padded = cells.map((cell, index) => String(cell).padEnd(widths[index] ?? 0));
    console.log(padded.join("  ").trimEnd());
  }
}
