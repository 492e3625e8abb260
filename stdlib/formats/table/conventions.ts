import type { Value } from "../workbook/values.js";
import type { Workbook } from "../workbook/workbook.js";
import type { DateText } from "./dates.js";
import { type ColumnEvidence, evidenceOf, type Survey, settledReading } from "./survey.js";

export type DecimalMark = "point" | "comma";
export type DateOrder = "dmy" | "mdy";

/** How a file spells its numbers and dates. */
export interface Conventions {
  /** The file has only text, so plain numbers and dates are not faults. */
  untyped: boolean;
  /** A workbook has even its amounts as text, so digits stored so were not chosen to be codes. */
  hasOnlyText: boolean;
  /** From the options, which win, and from the rest of the file, for a column that gives no sign itself. */
  decimal: { given: DecimalMark | undefined; file: DecimalMark | undefined };
  dateOrder: { given: DateOrder | undefined; file(shape: string): DateOrder | undefined };
}

export const DECIMAL_MARKS = ["point", "comma"] as const;
export const DATE_ORDERS = ["dmy", "mdy"] as const;

export function datesByShape(...columns: Array<Survey["dates"]>): Map<string, DateText[]> {
  const shapes = new Map<string, DateText[]>();
  for (const dates of columns) {
    for (const date of dates) if (date) shapes.get(date.shape)?.push(date) ?? shapes.set(date.shape, [date]);
  }
  return shapes;
}

/**
 * For a column in which every mark has three digits after it. They are thousands if it is `$1,234`, or if it stands
 * beside `950`: with decimals, that would be `950,000`, or `1,200` would be `1,2`.
 */
function thousandsIn(values: readonly Value[], { numbers }: Survey): ColumnEvidence<DecimalMark> {
  const found: ColumnEvidence<DecimalMark> = new Set();
  const whole = numbers.flatMap((cell) => (cell && cell.point === cell.comma ? Math.abs(Number(cell.point)) : []));
  const isBesideSmall = whole.some((number) => number > 0) && whole.every((number) => number < 1000);
  const isBesideHundreds = isBesideSmall && whole.some((number) => number >= 100);
  numbers.forEach((cell, index) => {
    if (cell?.point === undefined || cell.comma === undefined || cell.point === cell.comma) return;
    const mark = Math.abs(cell.point) > Math.abs(cell.comma) ? "point" : "comma";
    const isMoney = mark === "point" && /^(US)?[$£¥₹]$/.test(cell.unit);
    if (isMoney || isBesideHundreds || (isBesideSmall && /0\D*$/.test(String(values[index])))) found.add(mark);
  });
  return found;
}

export function conventionsOf(
  { untyped }: Pick<Workbook, "untyped">,
  columns: readonly Value[][],
  surveys: readonly Survey[],
  options: { decimal?: "." | "," | undefined; dateOrder?: DateOrder | undefined },
): Conventions {
  const marks = surveys.flatMap(({ kind, numbers }) =>
    kind === "number" ? [...evidenceOf(numbers, DECIMAL_MARKS)] : [],
  );
  // Where decimals take a comma, fields are not separated by one.
  const byDelimiter = untyped?.delimiter === "," ? (["point"] as const) : [];
  const bySize = (): DecimalMark[] =>
    surveys.flatMap((found, at) => (found.kind === "number" ? [...thousandsIn(columns[at] ?? [], found)] : []));
  const file =
    marks.length + byDelimiter.length > 0
      ? settledReading(marks, byDelimiter)
      : settledReading(untyped?.marks ?? [], bySize());
  const given = options.decimal && (options.decimal === "." ? "point" : "comma");
  const byShape = datesByShape(...surveys.filter(({ kind }) => kind === "date").map(({ dates }) => dates));
  const orders = new Map(Array.from(byShape, ([shape, dates]) => [shape, evidenceOf(dates, DATE_ORDERS)]));
  // No country puts the month first with dots, and none that has decimal commas does at all.
  const byCustom = (shape: string): DateOrder[] => (shape === "n.n.y" || (given ?? file) === "comma" ? ["dmy"] : []);
  return {
    untyped: untyped !== undefined,
    hasOnlyText:
      !untyped &&
      surveys.some(
        ({ kind, numbers }) => kind === "number" && numbers.some((cell) => cell && cell.point !== cell.comma),
      ) &&
      !columns.some((values) => values.some((value) => typeof value === "number")),
    decimal: { given, file },
    dateOrder: { given: options.dateOrder, file: (shape) => settledReading(orders.get(shape) ?? [], byCustom(shape)) },
  };
}
