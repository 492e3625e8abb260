import type { Truth } from "../case/index.js";
import type { Order, Sales } from "../case/sales.js";
import { type Cell, readWorkbook, type Sheet } from "../readers/workbook.js";
import { amountIn } from "./amounts.js";
import { isStated } from "./pairs.js";
import { checkFigures, regionFigures } from "./statements.js";

/** Digits are narrower than a column's unit in some fonts. */
const SPARE_WIDTH = 1;
const MISSING = "orders that are missing";

export async function gradeWorkbook(bytes: Uint8Array, { sales }: Truth): Promise<string[]> {
  const sheets = await readWorkbook(bytes);
  // The raw export or the removed rows may be kept on other sheets, so the best sheet is the one that is judged.
  const [best] = sheets
    .map((sheet) => ({ sheet, faults: faultsInOrders(sheet, sales) }))
    .sort((a, b) => missingIn(a.faults) - missingIn(b.faults) || a.faults.length - b.faults.length);
  if (!best) return ["it has no visible sheet"];
  return [
    ...tally(best.faults),
    ...checkHeader(best.sheet, sales),
    ...checkSummary(sheets, sales),
    ...checkCells(sheets),
  ];
}

interface Fault {
  what: string;
  example: string;
}

function tally(faults: Fault[]): string[] {
  return [...new Set(faults.map(({ what }) => what))].map((what) => {
    const same = faults.filter((fault) => fault.what === what);
    return `${what}: ${same.length}, such as ${same[0]?.example}`;
  });
}

const missingIn = (faults: Fault[]): number => faults.filter(({ what }) => what === MISSING).length;

/** The rows that hold each value. */
function rowsByValue(rows: Cell[][]): Map<Cell["value"], Cell[][]> {
  const found = new Map<Cell["value"], Cell[][]>();
  for (const row of rows) {
    for (const value of new Set(row.map((cell) => cell.value))) {
      if (!found.get(value)?.push(row)) found.set(value, [row]);
    }
  }
  return found;
}

/** Cancelled orders may stay or go. */
function faultsInOrders({ rows }: Sheet, { counted }: Sales): Fault[] {
  const spellings = new Map<string, Cell["value"]>();
  const rowsWith = rowsByValue(rows);
  const faultsOf = (order: Order): string[] => {
    const [row, again] = rowsWith.get(order.id) ?? [];
    if (!row) return [MISSING];
    const amount = row.find(({ value }) => typeof value === "number" && Math.round(value * 100) === order.cents);
    const date = row.find(({ value }) => value instanceof Date && value.getTime() === Date.parse(order.date));
    const region = row.find(({ value }) => String(value).toLowerCase() === order.region.toLowerCase())?.value;
    if (region && !spellings.has(order.region)) spellings.set(order.region, region);
    return [
      again && "orders that come twice",
      !amount && "orders without their amount as a number",
      amount?.format === "" && "amounts with no number format",
      !date && "orders without a real date",
      (!region || region !== spellings.get(order.region)) && "regions missing or spelled another way",
    ].filter((what) => typeof what === "string");
  };
  return counted.flatMap((order) => faultsOf(order).map((what) => ({ what, example: order.id })));
}

function checkHeader({ name, rows, hasTable }: Sheet, sales: Sales): string[] {
  const ids = new Set<Cell["value"]>(sales.rows.map(({ id }) => id));
  const first = rows.findIndex((row) => row.some(({ value }) => ids.has(value)));
  const header = rows.slice(0, first).findLast((row) => row.some(({ value }) => value !== ""));
  const standsOut = hasTable || header?.some((cell) => cell.standsOut);
  return first === -1 || standsOut ? [] : [`the header of ${name} does not stand out`];
}

function checkSummary(sheets: Sheet[], sales: Sales): string[] {
  const rows = sheets.flatMap((sheet) => sheet.rows);
  const linesOf = (keep: (cell: Cell) => boolean): string[] =>
    rows.map((row) => row.map((cell) => (keep(cell) && !(cell.value instanceof Date) ? cell.value : "")).join("\t"));
  const figures = regionFigures(sales);
  const wrong = checkFigures(linesOf(Boolean), figures, "cent");
  if (wrong.length > 0) return wrong;
  // "=1234.5" is typed in too: a formula must name a cell, a column or a table. A shared formula's text is empty.
  const calculated = linesOf(({ formula }) => formula === "" || /[A-Z]/i.test(formula ?? ""));
  return figures
    .filter(({ amount }) => !isStated(calculated, amountIn([], amount, "cent")))
    .map(({ name }) => `the figure for ${name} is typed in, not a formula`);
}

function checkCells(sheets: Sheet[]): string[] {
  const faults = sheets.flatMap(({ name, rows }) =>
    rows.flat().flatMap((cell): Fault[] => {
      const example = `${name}!${cell.address}`;
      if (/^#[A-Z/0]+[!?]$|^#N\/A$/.test(String(cell.value))) return [{ what: "cells with an error", example }];
      return lengthOf(cell) > cell.width + SPARE_WIDTH ? [{ what: "numbers too wide for their column", example }] : [];
    }),
  );
  return tally(faults);
}

/** About how long a formatted number is. Excel shows #### for one that does not fit, but rounds one in General. */
function lengthOf({ value, format }: Cell): number {
  if (typeof value !== "number" || format === "") return 0;
  const digits = /\.(0+)/.exec(format)?.[1]?.length ?? 0;
  const shown = value / 1000 ** (/0(,+)(?![#0])/.exec(format)?.[1]?.length ?? 0);
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, useGrouping: format.includes("#,") };
  return shown.toLocaleString("en-US", options).length + Number(format.includes("$"));
}
