import { DateValue, dateAt, dateFromSerial, type Value } from "../workbook/values.js";
import { type DateText, parseClock, parseDate } from "./dates.js";
import { isPlaceholder, isTotalLabel } from "./labels.js";
import { isDigitCode, type NumberText, namesCodes, narrowed, parseNumber } from "./numbers.js";

/** What a column mostly holds, and what each of its text cells could spell. */
export interface Survey {
  kind: "number" | "date" | "time" | "boolean" | "text";
  numbers: Array<NumberText | undefined>;
  dates: Array<DateText | undefined>;
  /** Every cell is empty or already of its kind, so there is nothing to read or mend. */
  isTyped: boolean;
}

/** The readings that some cell could only have been written under. */
export type ColumnEvidence<Reading> = Set<Reading>;

type Spelling =
  | { kind: "number"; number: NumberText; isQuantity: boolean }
  | { kind: "date"; date: DateText }
  | { kind: "time" | "identifier" | "list" | "boolean" | "text" | "nothing" };

/** Texts repeat, and are slow to tell apart. This many cover a few years of dates. */
const SPELLINGS_KEPT = 2000;
/** A column whose first so many cells are all words is text, and the rest is not looked at. */
const WORDS_THAT_SETTLE = 1000;
const DATE_NAME =
  /(?<![a-z])(?<!to.)(date|datum|fecha|dob)(?![a-z])|^(day|when|joined|hired|born|birthday|created|updated|modified|expir(y|es)|deadline|timestamp)$|[ _](at|on)$|(?<=\p{L}{3})datum$/iu;
const HOURS_NAME = /hour|hrs|work|start|end|stunde|zeit|heure|hora|tid|shift/i;

function spellingOf(text: string): Spelling {
  const number = parseNumber(text);
  if (number) return { kind: "number", number, isQuantity: /\D/.test(narrowed(text).trim()) };
  const date = parseDate(text);
  if (date) return { kind: "date", date };
  if (isDigitCode(text)) return { kind: "identifier" };
  if (parseClock(text) !== undefined) return { kind: "time" };
  if (/^\d+(, ?\d+)+$/.test(text)) return { kind: "list" };
  if (/^(true|false)$/i.test(text)) return { kind: "boolean" };
  return { kind: text === "" || isPlaceholder(text) || isTotalLabel(text) ? "nothing" : "text" };
}

/** The date that a number is, among dates or under the header "Date": 20240115, or a count of days from 1954 to 2064. */
export function numberAsDate(value: unknown): Value | undefined {
  if (typeof value !== "number") return undefined;
  if (value >= 20_000 && value <= 60_000) return dateFromSerial(value, "date", false);
  const [, year, month, day] = /^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(String(value)) ?? [];
  const ms = year === undefined ? undefined : parseDate(`${year}-${month}-${day}`)?.dmy;
  return ms === undefined ? undefined : dateAt(ms);
}

/** Whether numerals would lose something as numbers: `4000.10` beside `4000.1`, or the `(1)`, `(2)` of a list. */
function areCodes(header: string, texts: string[], isFirst: boolean): boolean {
  if (texts.length > 1 && texts.every((text, at) => text === `(${at + 1})`)) return true;
  if (!(isFirst || namesCodes(header)) || !texts.every((text) => /^\d+(\.\d+)*$/.test(text))) return false;
  if (namesCodes(header)) return texts.some((text) => /\.\d*[1-9]/.test(text));
  const distinct = new Set(texts);
  return distinct.size === texts.length && texts.some((text) => /\.\d*[1-9]$/.test(text) && distinct.has(`${text}0`));
}

/** `3:45` may be minutes and seconds, or a score, so it needs some sign that it is hours. */
function areTimes(header: string, texts: string[]): boolean {
  const isPlain = (text: string): boolean => /:.*:|m\.?$/i.test(text) || parseClock(text) === undefined;
  return texts.every(isPlain) || HOURS_NAME.test(header) || texts.every((text) => /[05]$/.test(text) || isPlain(text));
}

/** `skipped` holds the rows that aren't data. `isFirst` is for the leftmost of several columns. */
export function surveyColumn(
  header: string,
  values: readonly Value[],
  skipped: ReadonlySet<number>,
  isFirst = false,
): Survey {
  const found: Survey = { kind: "text", numbers: [], dates: [], isTyped: false };
  const counts = { number: 0, date: 0, time: 0, boolean: 0, text: 0, identifier: 0, list: 0, nothing: 0 };
  const known = new Map<string, Spelling>();
  let [hasQuantities, isTyped] = [false, true];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value === "number") counts.number++;
    else if (typeof value === "boolean") counts.boolean++;
    else if (value instanceof DateValue) counts[value.hasDay ? "date" : "time"]++;
    else if (value !== null) isTyped = false;
    if (typeof value !== "string" || skipped.has(index)) continue;
    let spelling = known.get(value);
    if (!spelling) {
      spelling = spellingOf(value.trim());
      if (known.size < SPELLINGS_KEPT) known.set(value, spelling);
    }
    counts[spelling.kind]++;
    if (counts.text > values.length / 2 || (counts.text === WORDS_THAT_SETTLE && counts.text > index)) return found;
    if (spelling.kind === "date") {
      if (found.dates.length === 0) found.dates = new Array(values.length);
      found.dates[index] = spelling.date;
    } else if (spelling.kind === "number") {
      if (found.numbers.length === 0) found.numbers = new Array(values.length);
      found.numbers[index] = spelling.number;
      hasQuantities ||= spelling.isQuantity;
    }
  }
  // One `08123` among whole numbers makes them all postcodes.
  if (counts.identifier > 0 && !hasQuantities && counts.date === 0) return found;
  const total = Object.values(counts).reduce((sum, count) => sum + count) - counts.nothing;
  const isMost = (count: number): boolean => count > 0 && count >= total / 2;
  const texts = (has: (index: number) => unknown): string[] =>
    isTyped ? [] : values.flatMap((value, index) => (typeof value === "string" && has(index) ? value.trim() : []));
  const areSerials = (): boolean =>
    values.filter((value, index) => numberAsDate(found.numbers[index]?.point ?? value)).length === counts.number;
  if (isMost(counts.date)) {
    if (counts.number === 0 || DATE_NAME.test(header) || areSerials()) found.kind = "date";
  } else if (isMost(counts.number)) {
    const mayBeCodes = hasQuantities && (isFirst || namesCodes(header) || values.includes("(1)"));
    if (DATE_NAME.test(header.replace(/(?<=[a-z])Date/, " Date")) && areSerials()) found.kind = "date";
    else if (counts.list === 0 || counts.list * 20 < counts.number) found.kind = "number";
    if (
      mayBeCodes &&
      areCodes(
        header,
        texts((index) => found.numbers[index]),
        isFirst,
      )
    )
      found.kind = "text";
  } else if (isMost(counts.time)) {
    if (
      areTimes(
        header,
        texts((index) => !skipped.has(index)),
      )
    )
      found.kind = "time";
  } else if (counts.boolean > 0 && counts.boolean === total) found.kind = "boolean";
  found.isTyped = isTyped && counts[found.kind] === total;
  return found;
}

/** Which of two readings the cells rule in, by being impossible under the other. */
export function evidenceOf<Reading extends string>(
  cells: ReadonlyArray<Record<Reading, number | undefined> | undefined>,
  [one, other]: readonly [Reading, Reading],
): ColumnEvidence<Reading> {
  const found = new Set<Reading>();
  for (const cell of cells) {
    if (cell && cell[one] === undefined) found.add(other);
    else if (cell && cell[other] === undefined) found.add(one);
  }
  return found;
}

/** The first evidence that says anything decides. If it says both, nothing is settled. */
export function settledReading<Reading>(...sources: Array<Iterable<Reading>>): Reading | undefined {
  const readings = sources.map((source) => new Set(source)).find(({ size }) => size > 0);
  return readings?.size === 1 ? [...readings][0] : undefined;
}
