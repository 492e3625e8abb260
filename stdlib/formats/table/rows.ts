import { isBlank, textOf, toCell, type Value } from "../workbook/values.js";
import { cellsOf, type Table } from "./table.js";

const TOTAL =
  "(?:(?:grand|sub)[- ]?)?(?:totals?|totale?s?|totaal)|sum|summe|gesamt(?:summe)?|合計|合计|总计|小計|итого";
const ONLY_TOTAL = new RegExp(`^(?:${TOTAL})\\s*:?$`, "i");
const WITH_TOTAL = new RegExp(`^(?:${TOTAL})[\\s:(]|\\s(?:${TOTAL}):?$`, "i");
const NOTE = /^([*†#(©`]|(notes?|sources?|generated|exported|printed|prepared|confidential|end of|page)\b)/i;
const MAX_LABEL_LENGTH = 60;
/** Totals are often of unrounded figures. */
const SUM_TOLERANCE = 1e-4;

export function isTotalLabel(text: string): boolean {
  return ONLY_TOTAL.test(text);
}

/** Rows that repeat the header, as where exports were joined or pages printed. */
export function repeatedHeaders(table: Table, header: ReadonlyArray<Value | undefined>): number[] {
  const names = table.headers.map((_, at) => header[table.left + at]);
  const at = names.findIndex((name) => typeof name === "string" && !isBlank(name));
  if (at === -1 || names.length < 2) return [];
  const repeats = (index: number): boolean =>
    cellsOf(table, index).every((value, column) => textOf(value).trim() === textOf(names[column]).trim());
  const found: number[] = [];
  table.columns[at]?.forEach((value, index) => {
    if (value === names[at] && repeats(index)) found.push(index);
  });
  return found;
}

/** The first row, if it gives only units (`kg`, `$`, `(EUR)`) and only above figures. */
export function unitsRow(table: Table): number[] {
  const isFigure = (value: Value | undefined): boolean =>
    typeof value === "string" ? /^[-(\p{Sc}]*\d/u.test(value) : !isBlank(value);
  const units = table.columns.filter(([value]) => !isBlank(value));
  const areUnits = units.every(
    ([value, below]) => typeof value === "string" && /^\D{1,12}$/.test(value) && isFigure(below),
  );
  return areUnits && units.some(([value]) => /[^-\s]/.test(String(value))) && table.headers.length > 1 ? [0] : [];
}

/** The lines of prose under a table. A last row with only a name in it is still data. */
export function trailingNotes(table: Table): number[] {
  const filled = (index: number): Value[] => cellsOf(table, index).filter((value) => !isBlank(value));
  const isLine = (index: number): boolean => {
    const [first, ...rest] = filled(index);
    const isLabelled = rest.length === 1 && table.headers.length > 2 && NOTE.test(String(first));
    return typeof first === "string" && (rest.length === 0 || isLabelled);
  };
  let start = table.rows.length;
  while (start > 0 && isLine(start - 1)) start--;
  if (start === 0) return [];
  const lines = Array.from({ length: table.rows.length - start }, (_, at) => start + at);
  const first = lines.findIndex((index) => {
    const text = String(filled(index)[0]).trim();
    const afterGap = Number(table.rows[index]) > Number(table.rows[index - 1]) + 1;
    return afterGap || NOTE.test(text) || text.split(/\s+/).length > 4;
  });
  return first === -1 ? [] : lines.slice(first);
}

function labelOf(texts: Value[][], index: number): "only" | "with" | undefined {
  for (const values of texts) {
    const value = values[index];
    if (typeof value !== "string" || value.length > MAX_LABEL_LENGTH || !/tota|sum|gesamt|[合总小]|итог/i.test(value))
      continue;
    if (ONLY_TOTAL.test(value.trim())) return "only";
    if (WITH_TOTAL.test(value.trim())) return "with";
  }
  return undefined;
}

/**
 * Rows that add up others. A label alone is not enough, since a customer may be called Total: the row must also hold
 * the sum of those above, or leave blank what they fill. The last row needs no label if it does both.
 */
export function totalsRows(columns: Value[][], numeric: boolean[], skipped: ReadonlySet<number>): number[] {
  const figures = columns.filter((_, at) => numeric[at]);
  const others = columns.filter((_, at) => !numeric[at]);
  const texts = columns.filter((values) => values.some((value) => typeof value === "string"));
  const overall = figures.map(() => 0);
  const section = figures.map(() => 0);
  const isSum = (value: Value | undefined, sum = 0): boolean =>
    typeof value === "number" && value !== 0 && Math.abs(value - sum) <= Math.abs(sum) * SUM_TOLERANCE;
  const described = (index: number): number =>
    others.filter((values) => !isBlank(values[index]) && !isTotalLabel(textOf(values[index]).trim())).length;
  const sumAfter = (values: Value[], index: number): number =>
    values.slice(index + 1).reduce<number>((sum, value) => sum + (typeof value === "number" ? value : 0), 0);
  let last = (columns[0]?.length ?? 0) - 1;
  while (skipped.has(last)) last--;
  const found: number[] = [];
  let [previous, counted] = [-1, 0];
  const isTotal = (index: number): boolean => {
    const label = labelOf(texts, index);
    if (!label && index !== last) return false;
    const addsUp = figures.some((values, at) => isSum(values[index], section[at]) || isSum(values[index], overall[at]));
    const usual = described(previous === -1 ? Math.min(index + 1, last) : previous);
    if (!label) return addsUp && counted > 1 && described(index) === 0 && usual > 0;
    if (label === "with") return (addsUp && counted > 1) || described(index) < usual;
    if (addsUp || described(index) < usual - 1) return true;
    if (described(index) > 0) return false;
    return index === last || (counted === 0 && figures.some((values) => isSum(values[index], sumAfter(values, index))));
  };
  for (let index = 0; index <= last && figures.length > 0; index++) {
    if (skipped.has(index)) continue;
    if (isTotal(index)) {
      found.push(index);
      section.fill(0);
      continue;
    }
    previous = index;
    counted++;
    for (let at = 0; at < figures.length; at++) {
      const value = figures[at]?.[index];
      if (typeof value !== "number") continue;
      overall[at] = (overall[at] as number) + value;
      section[at] = (section[at] as number) + value;
    }
  }
  return found;
}

/** The rows that repeat an earlier one in every cell. In a single column, repeats are expected. */
export function duplicateRows(columns: Value[][], skipped: ReadonlySet<number>): number[] {
  const seen = new Set<string>();
  const repeats: number[] = [];
  for (let index = 0; columns.length > 1 && index < Number(columns[0]?.length); index++) {
    if (skipped.has(index)) continue;
    const key = JSON.stringify(cellsOf({ columns }, index).map(toCell));
    if (seen.has(key)) repeats.push(index);
    seen.add(key);
  }
  return repeats;
}
