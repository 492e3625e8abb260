import * as z from "zod/mini";
import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { isTotalLabel } from "../../table/labels.js";
import { fixed } from "../../text/digits.js";

const cell = z.optional(z.union([z.string(), z.number(), z.boolean(), z.null(), z.date()]));
const row = z.union([z.array(cell), z.record(z.string(), cell)]);
const described = z.strictObject({
  headers: z.optional(z.array(z.pipe(z.union([z.string(), z.number()]), z.transform(String)))),
  rows: z.array(row),
  total: z.optional(row),
  align: z.optional(z.array(z.nullish(z.enum(["left", "center", "right"])))),
});
export type TableSpec = z.output<typeof described>;

/** A table may also be just its rows: records, or arrays of which the first is the header. */
export const tableSchema = z.pipe(
  z.union([z.array(row), described]),
  z.transform((given): TableSpec => {
    if (!Array.isArray(given)) return given;
    const [first, ...rows] = given;
    return Array.isArray(first) ? { headers: first.map((each) => String(each ?? "")), rows } : { rows: given };
  }),
);

type Alignment = "left" | "center" | "right";

interface Column {
  align: Alignment;
  /** Its cells are figures, which never wrap. */
  numeric: boolean;
}

export interface GridRow {
  role: "header" | "body" | "total";
  cells: string[];
}

/** A table as it is printed: every row has a text for every column. */
export interface Grid {
  columns: Column[];
  rows: GridRow[];
}

type GivenRow = TableSpec["rows"][number];
type Cell = string | number | boolean | Date | null | undefined;

const FIGURE =
  /^[(+−–~≈<>▲▼↑↓-]? ?(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3} )? ?[+−-]?\.?\d[\d.,'’\s]*(?:[%‰×xkKmMB]|bn|pp|pts?)? ?(?:\p{Sc}|[A-Z]{3})?\)?$/u;
const NO_FIGURE = /^(?:[-–—]|n\/?a)?$/i;
/** Numbers under such a heading are names, and take no thousands separator. */
const IDENTIFIER = /\b(?:id|year|fy|yr|zip|postcode|code|sku|ref|no|nr|number|phone|account|invoice|order)\W*$|#/i;
/** Unless it is a measure of them, such as "Sales per order". */
const MEASURE = /\b(?:per|total|average|avg|mean)\b/i;
/** A number with more significant digits than this is the result of a division. */
const EXACT_DIGITS = 12;
/** A row of more lines than this may continue on the next page. */
export const UNBROKEN_LINES = 8;
/** A table of this many rows or fewer stays on one page. */
const UNBROKEN_ROWS = 8;
/** What is left of 0.1 + 0.2 - 0.3. */
const NOISE = 1e-14;
const ROUNDED_DECIMALS = 6;
const MAX_DECIMALS = 20;

/** The decimals that show each number exactly or, if some never end, show those to cents or three figures. */
function decimalsFor(numbers: number[]): number {
  let [exact, rounded, large] = [0, 0, false];
  for (const value of numbers.filter((each) => Math.abs(each - Math.round(each)) > NOISE)) {
    const [digits = "", power] = Number(Math.abs(value).toPrecision(15)).toExponential().replace(".", "").split("e");
    if (digits.length > EXACT_DIGITS) rounded = Math.max(rounded, 2, Math.min(2 - Number(power), ROUNDED_DECIMALS));
    else exact = Math.max(exact, digits.length - 1 - Number(power));
    large ||= Math.abs(value) >= 1000;
  }
  // 1,234.5 is nearly always money.
  return rounded || (exact === 1 && large ? 2 : Math.min(exact, MAX_DECIMALS));
}

function numberWriter(numbers: number[], header: string, first: boolean): (value: number) => string {
  const decimals = decimalsFor(numbers);
  const years = numbers.every((value) => value >= 1900 && value <= 2100);
  const words = header.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ");
  const names = decimals === 0 && (first || years || (IDENTIFIER.test(words) && !MEASURE.test(words)));
  return (value) => {
    const digits = fixed(value, decimals, !names);
    return value < 0 && /[1-9]/.test(digits) ? `-${digits}` : digits;
  };
}

function columnTexts(cells: Cell[], header: string, first: boolean): string[] {
  const numbers = cells.filter((cell) => typeof cell === "number");
  const write = numberWriter(numbers, header, first);
  return cells.map((cell) => {
    if (cell instanceof Date) return cell.toISOString().replace(/T00:00:00\.000Z$/, "");
    return typeof cell === "number" ? write(cell) : String(cell ?? "");
  });
}

function headersOf({ headers, rows }: TableSpec): string[] {
  const keys = [...new Set(rows.flatMap((row) => (Array.isArray(row) ? [] : Object.keys(row))))];
  const stray = keys.length > 0 ? headers?.find((header) => !keys.includes(header)) : undefined;
  if (stray === undefined) return headers ?? keys;
  throw new TypeError(
    `the table's rows are records, and none has the header ${shown(stray)} as a key.${didYouMean(stray, keys)} ` +
      `Use their keys (${keys.join(", ")}) as headers, or give each row as an array.`,
  );
}

/** A key of the total that is neither a header nor a column that was left out on purpose. */
function strayTotal({ total, rows }: TableSpec, headers: string[]): string | undefined {
  const keys = Array.isArray(total) ? [] : Object.keys(total ?? {});
  return keys.find((key) => !headers.includes(key) && !rows.some((row) => Object.hasOwn(row, key)));
}

export function gridOf(table: TableSpec, warnings: Set<string>): Grid {
  const headers = headersOf(table);
  const cellsOf = (row: GivenRow): Cell[] =>
    Array.isArray(row) ? row : headers.map((key) => (Object.hasOwn(row, key) ? row[key] : null) ?? null);
  const body = [...table.rows, ...(table.total ? [table.total] : [])].map(cellsOf);
  const gap = body.findIndex((cells) => cells.includes(undefined));
  if (gap >= 0) warnings.add(`a table has an undefined cell in row ${gap + 1}, left blank. Use null if that is meant.`);
  const unplaced = strayTotal(table, headers);
  if (unplaced) warnings.add(`a table's total has ${shown(unplaced)}, which is none of its headers and is left out.`);
  const count = body.reduce((most, cells) => Math.max(most, cells.length), headers.length);
  const texts = Array.from({ length: count }, (_, at) =>
    columnTexts(
      body.map((cells) => cells[at]),
      headers[at] ?? "",
      at === 0,
    ),
  );
  const totalled = table.total !== undefined || (body.length > 1 && isTotalLabel(texts[0]?.at(-1) ?? ""));
  const columns = texts.map((cells, at): Column => {
    const filled = cells.map((text) => text.trim()).filter((text) => !NO_FIGURE.test(text));
    const numeric = filled.filter((text) => text.length < 40 && FIGURE.test(text)).length > filled.length * 0.7;
    return { numeric, align: table.align?.[at] ?? (numeric && at > 0 ? "right" : "left") };
  });
  const rows = body.map(
    (_, index): GridRow => ({
      role: totalled && index === body.length - 1 ? "total" : "body",
      cells: texts.map((cells) => cells[index] ?? ""),
    }),
  );
  const header: GridRow = { role: "header", cells: columns.map((_, at) => headers[at] ?? "") };
  return { columns, rows: headers.length > 0 ? [header, ...rows] : rows };
}

/** Whether a page may not end after this row: a header or the last row is never left alone. */
export function staysWithNext({ rows }: Grid, index: number): boolean {
  if (index === rows.length - 1) return false;
  return rows.length <= UNBROKEN_ROWS || rows[index]?.role === "header" || index === rows.length - 2;
}
