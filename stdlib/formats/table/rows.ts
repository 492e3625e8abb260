import { DateValue, isBlank, textOf, toCell, type Value } from "../workbook/values.js";
import type { Header } from "./header.js";
import { headsFigures } from "./headings.js";
import { isPlaceholder } from "./labels.js";
import { rowValues, type Table } from "./table.js";

/** Slots for each row in the table of hashes, so that few rows share one by chance. */
const SLOTS_PER_ROW = 64;
const MAX_SLOT_BITS = 26;
const UNIT = /^\s*(?:[([][^\d]{1,20}[)\]]|(?:in )?[^\d\s]{1,6}|\p{Sc}\s?['’]?000s?)\s*$/u;

/** Rows that repeat a line of the header, as where exports were joined or pages printed. */
export function repeatedHeaders(table: Table, { lines, below }: Header): number[] {
  return lines.flatMap((line) => {
    const { texts, words } = line;
    const names = table.indexes.map((column) => texts.get(column) ?? "");
    const at = table.indexes.findIndex((column) => words.includes(column));
    const [name, values] = [names[at], table.columns[at]];
    if (name === undefined || values === undefined || names.length < 2) return [];
    // Sections often change a name or two.
    const repeats = (cells: Value[]): boolean => {
      const same = cells.filter((cell, column) => names[column] !== "" && textOf(cell).trim() === names[column]).length;
      return (
        same === names.filter(Boolean).length || (same > 2 && same > words.length / 2 && headsFigures(line, below))
      );
    };
    const found: number[] = [];
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (typeof value === "string" && value.includes(name) && repeats(rowValues(table, index))) found.push(index);
    }
    return found;
  });
}

/** The first row, if it gives only units (`kg`, `$`, `(EUR)`) and only above figures. */
export function unitsRow({ columns, headerRow }: Table): number[] {
  const isFigure = (value: Value | undefined): boolean =>
    typeof value === "string" ? /^[-(\p{Sc}\s]*\d/u.test(value) : !isBlank(value);
  const isUnit = ([value, ...below]: Value[]): boolean =>
    typeof value === "string" && UNIT.test(value) && below.some(isFigure) && !below.includes(value);
  const heads = columns.map((values) => values.slice(0, 4));
  const named = heads.filter(([value], at) => {
    const text = textOf(value).trim();
    return text !== "" && !isPlaceholder(text) && !(at === 0 && /^\(?(units?|einheit|unité)\)?:?$/i.test(text));
  });
  const onlyDashes = named.length === 0 && heads.every(([value]) => /^[-\s]*$/.test(textOf(value)));
  return headerRow >= 0 &&
    columns.length > 1 &&
    heads[0]?.length &&
    (onlyDashes || (named.length > 0 && named.every(isUnit)))
    ? [0]
    : [];
}

/** Equal values have equal hashes. A text's comes from its end, where codes differ. */
function hashOf(value: Value): number {
  if (typeof value === "number") return (value * 1009) | 0;
  if (value instanceof DateValue) return (value.serial * 1440) | 0;
  if (typeof value !== "string") return 0;
  let hash = value.length;
  for (let at = Math.max(0, value.length - 6); at < value.length; at++) hash = (hash * 31 + value.charCodeAt(at)) | 0;
  return hash;
}

/** Whether each number is greater than the last, as serial numbers are, so that no row can repeat. */
function rises(values: readonly Value[]): boolean {
  let last = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (typeof value !== "number" || value <= last) return false;
    last = value;
  }
  return true;
}

/** The rows that repeat an earlier one in every cell. In a single column, repeats are expected. */
export function duplicateRows(columns: Value[][], skipped: ReadonlySet<number>): number[] {
  const count = columns.length > 1 && !columns.some(rises) ? Number(columns[0]?.length) : 0;
  const hashes = new Int32Array(count);
  for (const values of columns) {
    for (let index = 0; index < count; index++) {
      const mixed = Math.imul((hashes[index] as number) ^ hashOf(values[index] as Value), 0x9e3779b1);
      hashes[index] = mixed ^ (mixed >>> 15);
    }
  }
  const slots = new Uint8Array(2 ** Math.min(Math.ceil(Math.log2(count * SLOTS_PER_ROW + 1)), MAX_SLOT_BITS));
  const slotOf = (index: number): number => (hashes[index] as number) & (slots.length - 1);
  for (let index = 0; index < count; index++) slots[slotOf(index)] = slots[slotOf(index)] ? 2 : 1;
  const seen = new Set<string>();
  const repeats: number[] = [];
  for (let index = 0; index < count; index++) {
    if (slots[slotOf(index)] === 1 || skipped.has(index)) continue;
    const key = JSON.stringify(rowValues({ columns }, index).map(toCell));
    if (seen.has(key)) repeats.push(index);
    seen.add(key);
  }
  return repeats;
}
