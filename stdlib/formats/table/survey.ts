import { DateValue, type Value } from "../workbook/values.js";
import { type DateText, parseDate } from "./dates.js";
import { isPlaceholder } from "./header.js";
import { isIdentifier, type NumberText, parseNumber } from "./numbers.js";
import { isTotalLabel } from "./rows.js";

/** What a column mostly holds, and what each of its text cells could spell. */
export interface Survey {
  kind: "number" | "date" | "boolean" | "text";
  numbers: Array<NumberText | undefined>;
  dates: Array<DateText | undefined>;
}

/** The readings that some cell could only have been written under. */
export type Evidence<Reading> = Set<Reading>;

type Spelling =
  | { kind: "number"; number: NumberText }
  | { kind: "date"; date: DateText }
  | { kind: "identifier" | "boolean" | "text" | "nothing" };

/** Texts repeat, and are slow to tell apart. This many cover a few years of dates. */
const SPELLINGS_KEPT = 2000;

function spellingOf(text: string): Spelling {
  const number = parseNumber(text);
  if (number) return { kind: "number", number };
  const date = parseDate(text);
  if (date) return { kind: "date", date };
  if (isIdentifier(text)) return { kind: "identifier" };
  if (/^(true|false)$/i.test(text)) return { kind: "boolean" };
  return { kind: text === "" || isPlaceholder(text) || isTotalLabel(text) ? "nothing" : "text" };
}

/** 1954 to 2064: such a number, among dates or under the header "Date", is a date that lost its format. */
export function isPlausibleSerial(value: unknown): value is number {
  return typeof value === "number" && value >= 20_000 && value <= 60_000;
}

/** `skipped` holds the rows that aren't data. */
export function survey(header: string, values: readonly Value[], skipped: ReadonlySet<number>): Survey {
  const found: Survey = { kind: "text", numbers: [], dates: [] };
  const counts = { number: 0, date: 0, boolean: 0, text: 0, identifier: 0, nothing: 0 };
  const known = new Map<string, Spelling>();
  let hasQuantities = false;
  for (let index = 0; index < values.length && counts.text <= values.length / 2; index++) {
    const value = values[index];
    if (typeof value === "number") counts.number++;
    else if (typeof value === "boolean") counts.boolean++;
    else if (value instanceof DateValue) counts.date++;
    if (typeof value !== "string" || skipped.has(index)) continue;
    let spelling = known.get(value);
    if (!spelling) {
      spelling = spellingOf(value.trim());
      if (known.size < SPELLINGS_KEPT) known.set(value, spelling);
    }
    counts[spelling.kind]++;
    if (spelling.kind === "date") found.dates[index] = spelling.date;
    if (spelling.kind !== "number") continue;
    found.numbers[index] = spelling.number;
    hasQuantities ||= /\D/.test(value.trim());
  }
  // One `08123` among whole numbers makes them all postcodes.
  if (counts.identifier > 0 && !hasQuantities && counts.date === 0) return found;
  const total = counts.number + counts.date + counts.boolean + counts.text + counts.identifier;
  const areSerials = (): boolean =>
    /(\b|_)[dD]ate$|[a-z]Date$|^DATE$/.test(header) &&
    !/to.?date$/i.test(header) &&
    values.filter((value, index) => isPlausibleSerial(found.numbers[index]?.point ?? value)).length === counts.number;
  if (counts.date > 0 && counts.date >= total / 2) found.kind = "date";
  else if (counts.number > 0 && counts.number >= total / 2 && areSerials()) found.kind = "date";
  else if (counts.number > 0 && counts.number >= total / 2) found.kind = "number";
  else if (counts.boolean > 0 && counts.boolean === total) found.kind = "boolean";
  return found;
}

/** Which of two readings the cells rule in, by being impossible under the other. */
export function evidenceOf<Reading extends string>(
  cells: ReadonlyArray<Record<Reading, number | undefined> | undefined>,
  [one, other]: readonly [Reading, Reading],
): Evidence<Reading> {
  const found = new Set<Reading>();
  for (const cell of cells) {
    if (cell && cell[one] === undefined) found.add(other);
    else if (cell && cell[other] === undefined) found.add(one);
  }
  return found;
}

/** The first evidence that says anything decides. If it says both, nothing is settled. */
export function settle<Reading>(...sources: Array<Iterable<Reading>>): Reading | undefined {
  const readings = sources.map((source) => new Set(source)).find(({ size }) => size > 0);
  return readings?.size === 1 ? [...readings][0] : undefined;
}
