import { MAX_COLUMNS, MAX_ROWS } from "../../workbook/address.js";
import type { CellReader } from "../core/cell-reader.js";
import { type Condition, criterionOf, placesMeeting } from "../core/criteria.js";
import type { Evaluation } from "../core/evaluation.js";
import { refuse } from "../core/limits.js";
import {
  type CellRange,
  failWith,
  isError,
  NUM,
  type Operand,
  type Scalar,
  VALUE,
  type ValueArray,
} from "../core/operands.js";
import {
  define,
  type FunctionDefinition,
  type Functions,
  here,
  operand,
  optional,
  pairs,
  reference,
  scalarOrError,
} from "../core/parameters.js";
import * as summaries from "./summaries.js";

/** Ranges and their criteria, in turn. */
type Tests = ReadonlyArray<CellRange | Scalar>;

const tests = pairs(reference, scalarOrError);

function conditionsOf(scope: Evaluation, all: Tests, { rows, columns }: CellRange): Condition[] {
  const conditions: Condition[] = [];
  for (let at = 0; at < all.length; at += 2) {
    const range = all[at] as CellRange;
    if (range.rows !== rows || range.columns !== columns) failWith(VALUE);
    conditions.push({
      values: scope.reader.matrix(range),
      criterion: criterionOf(all[at + 1] as Scalar, scope),
    });
  }
  return conditions;
}

function count(scope: Evaluation, all: Tests): number {
  const { count, unused } = placesMeeting(scope, conditionsOf(scope, all, all[0] as CellRange));
  return count + unused;
}

/** Only the cells that pass are read, so a total may stand in the column that it adds. */
function passing(scope: Evaluation, range: CellRange, all: Tests): number[] {
  const { reader } = scope;
  const { sheet, top, left, rows, columns } = range;
  const reach = Math.max(Math.min(rows, reader.sheet(sheet).rows.length - top), 0) * columns;
  const { count, isJumbled, places: found } = placesMeeting(scope, conditionsOf(scope, all, range), reach);
  // The order of adding shows in a sum's last digits, and decides which error it gives.
  const places = isJumbled ? new Int32Array(found).sort() : found;
  const numbers: number[] = [];
  scope.spend(count);
  for (let at = 0; at < count; at++) {
    const place = places[at] as number;
    const value = reader.value(sheet, top + Math.floor(place / columns), left + (place % columns));
    if (typeof value === "number") numbers.push(value);
    else if (isError(value)) failWith(value);
  }
  return numbers;
}

/** Smaller ranges are tested again sooner than their result is found. */
const MIN_KEPT_CELLS = 256;

/** In a column of `SUMIF(B:B,B2,C:C)`, each value of B is totalled once. */
function totalling(summary: summaries.Statistic): (scope: Evaluation, range: CellRange, all: Tests) => number {
  const memos = new WeakMap<CellReader, Map<string, number>>();
  return (scope, range, all) => {
    if (range.size < MIN_KEPT_CELLS) return summary(passing(scope, range, all));
    const memo = memos.get(scope.reader) ?? new Map<string, number>();
    const key = JSON.stringify([range, all]);
    const known = memo.get(key);
    if (known !== undefined) return known;
    const total = summary(passing(scope, range, all));
    memos.set(scope.reader, memo);
    scope.reader.keep(memo, key, total, key.length >> 3);
    return total;
  };
}

function withOneTest(summary: summaries.Statistic): FunctionDefinition {
  const total = totalling(summary);
  return define([here, reference, scalarOrError, optional(reference)], (scope, tested, criterion, given = tested) => {
    const [rows, columns] = [
      Math.min(tested.rows, MAX_ROWS - given.top),
      Math.min(tested.columns, MAX_COLUMNS - given.left),
    ];
    return total(scope, given.part(0, 0, rows, columns), [tested.part(0, 0, rows, columns), criterion]);
  });
}

function withTests(summary: summaries.Statistic): FunctionDefinition {
  return define([here, reference, tests], totalling(summary));
}

/** A database's column, by its heading or its number. */
function fieldOf(table: ValueArray, field: Scalar): number {
  if (typeof field === "number") return field >= 1 && field < table.columns + 1 ? Math.trunc(field) - 1 : -1;
  const name = String(field).toLowerCase();
  return Array.from({ length: table.columns }, (_, column) => String(table.at(0, column)).toLowerCase()).indexOf(name);
}

/** Each row of a range of criteria is one way to pass. Plain text there matches whatever starts with it. */
function alternativesOf(scope: Evaluation, table: ValueArray, range: CellRange): Array<(row: number) => boolean> {
  const criteria = scope.reader.matrix(range);
  return Array.from({ length: Math.min(criteria.rows, criteria.held + 1) - 1 }, (_, at) => {
    const all = Array.from({ length: criteria.columns }, (_, column) => column).flatMap((column) => {
      const given = criteria.at(at + 1, column);
      if (given === null || given === "") return [];
      const field = fieldOf(table, String(criteria.at(0, column)));
      if (field === -1 && typeof given === "boolean")
        refuse("the calculator can't use a formula as a database criterion");
      const isStart =
        typeof given === "string" && !/^[<>=]/.test(given) && typeof criterionOf(given, scope).key !== "number";
      const { test } = criterionOf(isStart ? `${given}*` : given, scope);
      return [(row: number): boolean => field !== -1 && test(table.at(row, field))];
    });
    return (row) => all.every((passes) => passes(row));
  });
}

/** With no field, each record that passes is a 1. */
function ofRecords(calculate: (values: Scalar[]) => Operand, needsField = true): FunctionDefinition {
  return define([here, reference, optional(operand), reference], (scope, range, given, criteria) => {
    const table = scope.reader.matrix(range);
    const field = given === undefined ? undefined : fieldOf(table, scope.first(given));
    if (field === -1 || (field === undefined && needsField) || criteria.rows < 2) return VALUE;
    const alternatives = alternativesOf(scope, table, criteria);
    scope.spend(table.held * alternatives.length);
    const rows = Array.from({ length: table.held - 1 }, (_, at) => at + 1).filter((row) =>
      alternatives.some((passes) => passes(row)),
    );
    return calculate(
      rows.map((row) => (field === undefined ? 1 : table.at(row, field))).filter((value) => value !== null),
    );
  });
}

const ofField = (summary: summaries.Statistic): FunctionDefinition =>
  ofRecords((values) => values.find(isError) ?? summary(values.filter((value) => typeof value === "number")));

export const CONDITIONAL: Functions = {
  COUNTIF: define([here, reference, scalarOrError], (scope, range, criterion) => count(scope, [range, criterion])),
  COUNTIFS: define([here, tests], count),
  COUNTBLANK: define([here, reference], (scope, range) => {
    const used = scope.reader.used(range);
    return count(scope, [used, ""]) + range.size - used.size;
  }),
  SUMIF: withOneTest(summaries.addUp),
  AVERAGEIF: withOneTest(summaries.mean),
  SUMIFS: withTests(summaries.addUp),
  AVERAGEIFS: withTests(summaries.mean),
  MAXIFS: withTests(summaries.largest),
  MINIFS: withTests(summaries.smallest),

  DSUM: ofField(summaries.addUp),
  DAVERAGE: ofField(summaries.mean),
  DMAX: ofField(summaries.largest),
  DMIN: ofField(summaries.smallest),
  DPRODUCT: ofField(summaries.product),
  DSTDEV: ofField(summaries.sampleDeviation),
  DSTDEVP: ofField(summaries.wholeDeviation),
  DVAR: ofField(summaries.sampleVariance),
  DVARP: ofField(summaries.wholeVariance),
  DCOUNT: ofRecords((values) => values.filter((value) => typeof value === "number").length, false),
  DCOUNTA: ofRecords((values) => values.length, false),
  DGET: ofRecords((values) => (values.length > 1 ? NUM : (values[0] ?? VALUE))),
};
