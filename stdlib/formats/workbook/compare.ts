import { shown } from "../../../src/support/arguments.js";
import { firstFew } from "../../../src/support/wording.js";
import type { Cell, CellDifference } from "../../spreadsheets/api.js";
import type { LineSpan } from "../formulas/move-areas.js";
import { areaOf, mapReferences, pointedAt, prefixFor, sameName } from "../formulas/move-references.js";
import {
  addressOf,
  areaText,
  columnName,
  keyOf,
  MAX_COLUMNS,
  MAX_ROWS,
  type Position,
  placeOf,
  positionOf,
} from "./address.js";
import { type Alignment, alignSheets, spansWhere } from "./align.js";
import { textOf, toCell } from "./values.js";
import { type Sheet, sheetsOf, valueAt, type Workbook } from "./workbook.js";

export interface SheetPair {
  before: Sheet;
  after: Sheet;
  rows: Alignment;
  columns: Alignment;
}

/** Excel keeps 15 digits, so two calculations of one formula may differ past them. */
const TOLERANCE = 1e-12;
const SPANS_LISTED = 8;

function isSameCell(a: Cell, b: Cell): boolean {
  return a === b || (typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= TOLERANCE * Math.abs(a));
}

function someValues({ rows }: Sheet): Set<string> {
  return new Set(rows.slice(0, 50).flat().map(textOf).filter(Boolean));
}

/** Each sheet with its later self: the one of its name, or else a new one that has most of its values. */
export function pairSheets(before: Workbook, after: Workbook): SheetPair[] {
  const free = new Set(sheetsOf(after).filter(({ name }) => !before.names.includes(name)));
  return sheetsOf(before).flatMap((old) => {
    const values = [...someValues(old)];
    const isRenamed = (other: Sheet): boolean => {
      const own = someValues(other);
      return (
        before.names.length + after.names.length === 2 ||
        values.filter((value) => own.has(value)).length * 2 > values.length
      );
    };
    const sheet = sheetsOf(after).find(({ name }) => name === old.name) ?? [...free].find(isRenamed);
    if (!sheet) return [];
    free.delete(sheet);
    return { before: old, after: sheet, ...alignSheets(old, sheet) };
  });
}

function laterSpan([first, last]: LineSpan, lines: Alignment, size: number): LineSpan | undefined {
  if (first === 0 && last === size - 1) return [first, last];
  const place = lines.placeOf(first);
  if (first === last) return place === undefined ? undefined : [place, place];
  const span = lines.spanOf([first, last]);
  return span && [span[0], last === size - 1 ? last : span[1]];
}

/** A formula as it would read had its references only followed their cells. */
export function followed(formula: string, own: SheetPair | undefined, pairs: readonly SheetPair[]): string {
  return mapReferences(formula, (reference) => {
    const [name] = reference.sheets;
    const pair = name === undefined ? own : pairs.find(({ before }) => sameName(before.name, name));
    if (!pair || reference.sheets.length > 1) return undefined;
    const renamed =
      name === undefined || name === pair.after.name
        ? reference
        : { ...reference, prefix: prefixFor([pair.after.name]) };
    const area = areaOf(reference);
    if (!area) return renamed.prefix + renamed.body;
    const rows = laterSpan([area.top, area.bottom], pair.rows, MAX_ROWS);
    const columns = laterSpan([area.left, area.right], pair.columns, MAX_COLUMNS);
    return pointedAt(
      renamed,
      rows && columns && { top: rows[0], bottom: rows[1], left: columns[0], right: columns[1] },
    );
  });
}

function* filledIn(sheet: Sheet): Generator<Position> {
  for (const [row, values] of sheet.rows.entries()) {
    for (const [column, value] of values?.entries() ?? [])
      if (value !== undefined && value !== null) yield { row, column };
  }
  for (const [key, formula] of sheet.formulas) if (valueAt(sheet, formula) === undefined) yield positionOf(key);
}

export function laterPlace({ rows, columns }: SheetPair, position: Position): Position | undefined {
  const [row, column] = [rows.placeOf(position.row), columns.placeOf(position.column)];
  return row === undefined || column === undefined ? undefined : { row, column };
}

/** The cells whose value or formula differs, by their later address. Those of deleted lines are not among them. */
export function* differingCells(pair: SheetPair, pairs: readonly SheetPair[]): Generator<CellDifference> {
  const { before, after } = pair;
  const seen: Uint8Array[] = [];
  const compared = (from: Position | undefined, to: Position): CellDifference[] => {
    const [was, now] = [toCell(from && valueAt(before, from)), toCell(valueAt(after, to))];
    const [old, fresh] = [from && before.formulas.get(keyOf(from))?.text, after.formulas.get(keyOf(to))?.text];
    const isSameFormula = old === fresh || (old !== undefined && followed(old, pair, pairs) === fresh);
    if (isSameFormula && isSameCell(was, now)) return [];
    const formulas = isSameFormula
      ? fresh && { formula: fresh }
      : { formulaBefore: old ?? null, formula: fresh ?? null };
    return [{ cell: placeOf(after.name, to), before: was, after: now, ...formulas }];
  };
  for (const from of filledIn(before)) {
    const to = laterPlace(pair, from);
    if (!to) continue;
    seen[to.row] ??= new Uint8Array(after.rows[to.row]?.length ?? 0);
    (seen[to.row] as Uint8Array)[to.column] = 1;
    yield* compared(from, to);
  }
  for (const to of filledIn(after)) if (!seen[to.row]?.[to.column]) yield* compared(undefined, to);
}

function spansText(spans: readonly LineSpan[], name: (line: number) => string): string {
  return firstFew(spans, SPANS_LISTED, ([first, last]) =>
    first === last ? name(first) : `${name(first)}:${name(last)}`,
  );
}

/** The lines that were hidden, and those that were shown again, by their later places. */
function hidingDifferences(
  what: string,
  [before, after]: [ReadonlySet<number>, ReadonlySet<number>],
  lines: Alignment,
  name: (line: number) => string,
): Array<[string, string]> {
  const kept = new Set([...before].flatMap((line) => lines.placeOf(line) ?? []));
  const onlyIn = (some: ReadonlySet<number>, others: ReadonlySet<number>): string => {
    const count = [...some].reduce((most, line) => Math.max(most, line + 1), 0);
    return spansText(
      spansWhere(count, (line) => some.has(line) && !others.has(line)),
      name,
    );
  };
  return [
    [`${what} hidden`, onlyIn(after, kept)],
    [`${what} shown`, onlyIn(kept, after)],
  ];
}

/** How a sheet's rows, columns and merges differ, a line each. */
export function shapeDifferences(pair: SheetPair): string[] {
  const { before, after, rows, columns } = pair;
  const rowName = (row: number): string => `${row + 1}`;
  const moved = before.merges.map(({ top, left, bottom, right }) =>
    [
      { row: top, column: left },
      { row: bottom, column: right },
    ]
      .map((corner) => addressOf(laterPlace(pair, corner) ?? corner))
      .join(":"),
  );
  const merged = after.merges.map(areaText);
  const [old, fresh] = [new Set(moved), new Set(merged)];
  const lines: Array<[string, string]> = [
    ["rows inserted", spansText(rows.inserted, rowName)],
    ["rows deleted", spansText(rows.deleted, rowName)],
    ["rows moved or sorted", spansText(rows.moved, rowName)],
    ["columns inserted", spansText(columns.inserted, columnName)],
    ["columns deleted", spansText(columns.deleted, columnName)],
    ["columns moved or sorted", spansText(columns.moved, columnName)],
    [
      "merged",
      firstFew(
        merged.filter((text) => !old.has(text)),
        SPANS_LISTED,
      ),
    ],
    [
      "unmerged",
      firstFew(
        moved.filter((text) => !fresh.has(text)),
        SPANS_LISTED,
      ),
    ],
    ...hidingDifferences("rows", [before.hiddenRows, after.hiddenRows], rows, rowName),
    ...hidingDifferences("columns", [before.hiddenColumns, after.hiddenColumns], columns, columnName),
  ];
  return [
    ...(before.name === after.name ? [] : [`sheet ${shown(before.name)} renamed to ${shown(after.name)}`]),
    ...(before.hidden === after.hidden ? [] : [`sheet ${shown(after.name)} ${after.hidden ? "hidden" : "shown"}`]),
    ...lines.flatMap(([what, text]) => (text ? `${after.name}: ${what}: ${text}` : [])),
  ];
}

/** The sheets that came, went or changed places, a line each. */
export function sheetDifferences(before: Workbook, after: Workbook, pairs: readonly SheetPair[]): string[] {
  const kept = pairs.map((pair) => pair.after.name);
  const isReordered = after.names.filter((name) => kept.includes(name)).some((name, at) => name !== kept[at]);
  return [
    ...before.names
      .filter((name) => !pairs.some((pair) => pair.before.name === name))
      .map((name) => `sheet ${shown(name)} deleted`),
    ...sheetsOf(after)
      .filter(({ name }) => !kept.includes(name))
      .map(({ name, rows }) => `sheet ${shown(name)} added, with ${rows.length} row(s)`),
    ...(isReordered ? [`sheets reordered: ${after.names.join(", ")}`] : []),
  ];
}
