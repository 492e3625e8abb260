import type { Finding } from "../../../src/support/findings.js";
import { plural } from "../../../src/support/wording.js";
import type { Package } from "../opc/package.js";
import type { XlsxWorkbook } from "./xlsx-workbook.js";

/** What exceljs drops when it saves, by the type of the relationship that leads to it. */
const DROPPED: ReadonlyArray<readonly [what: string, types: RegExp]> = [
  ["chart", /^chart(Ex)?$/],
  ["pivot table", /^pivotTable$/],
  ["macro project", /^vbaProject$/],
];
/** The cells of each sheet that tell whether one workbook was made from another. */
const [SAMPLE_ROWS, SAMPLE_VALUES] = [50, 200];

function count(file: Package, types: RegExp): number {
  return [...file.reachable()].flatMap((part) => part.relationships).filter(({ type }) => types.test(type)).length;
}

function sample(book: XlsxWorkbook, rows: number): Set<unknown> {
  const values = (index: number): unknown[] =>
    book
      .sheet(index)
      .rows.slice(0, rows)
      .flat()
      .filter((value) => value && typeof value !== "object");
  return new Set([...book.names.keys()].flatMap(values));
}

/** A new workbook with some of an upload's figures has lost nothing. A copy has most of its sheets, and of their values. */
function isCopyOf(book: XlsxWorkbook, original: XlsxWorkbook): boolean {
  const names = original.names.filter((_, index) => original.parts[index]);
  if (book.names.length < names.length && names.filter((name) => book.names.includes(name)).length * 2 < names.length)
    return false;
  const [before, after] = [[...sample(original, SAMPLE_ROWS)].slice(0, SAMPLE_VALUES), sample(book, SAMPLE_ROWS * 4)];
  const kept = before.filter((value) => after.has(value)).length / before.length;
  return kept >= (names.some((name) => book.names.includes(name)) ? 0.5 : 0.9);
}

/** The finding on a workbook that exceljs saved without the charts, pivot tables or macros of its original. */
export function lossesAgainst(book: XlsxWorkbook, original: XlsxWorkbook): Finding[] {
  const lost = DROPPED.flatMap(([what, types]) => {
    const missing = count(original.file, types) - count(book.file, types);
    return missing > 0 ? plural(missing, what) : [];
  });
  if (lost.length === 0 || !isCopyOf(book, original)) return [];
  return [
    {
      kind: "lost-content",
      where: "the workbook",
      message: `it lacks ${lost.join(" and ")} that ${original.path} has, since exceljs drops them when it saves`,
      fix: `Make the change with edit(${JSON.stringify(original.path)}, operations, { output }) from env:spreadsheets, which keeps them. See /skills/edit-a-workbook.md.`,
    },
  ];
}
