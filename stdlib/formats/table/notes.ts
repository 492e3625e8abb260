import { DateValue, isBlank, textOf, type Value } from "../workbook/values.js";
import type { Sheet } from "../workbook/workbook.js";
import { isPlaceholder, isTotalLabel } from "./labels.js";
import { isBoldAt } from "./lines.js";
import { parseNumber } from "./numbers.js";
import type { Survey } from "./survey.js";
import { isAfterGap, rowValues, type Table } from "./table.js";

/** How notes begin: with a mark, or with a word and a colon. */
const NOTE =
  /^([*†‡©`]|#+ |\(?\d\)|\^\d|[-=_]{3}|(notes?|sources?|generated|exported|printed|prepared|confidential|end of|page \d)\b|\(\d+ rows?)|^[\p{L} ]{3,20}:( |$)/iu;
/** Text of more words than this is a sentence, in a column that has no others. */
const NAME_WORDS = 4;
/** The rows that show what a column usually holds. */
const SAMPLE_ROWS = 200;

/** A row with nothing in it but one text. */
interface Lone {
  index: number;
  at: number;
  text: string;
}

const wordsIn = (value: Value | undefined): number => textOf(value).trim().split(/\s+/).length;

function loneRows({ columns, rows }: Table): Lone[] {
  const found: Lone[] = [];
  for (let index = 0; index < rows.length; index++) {
    let [at, filled] = [0, 0];
    for (let column = 0; column < columns.length && filled < 2; column++) {
      if (isBlank((columns[column] as Value[])[index])) continue;
      at = column;
      filled++;
    }
    const text = filled === 1 ? columns[at]?.[index] : undefined;
    if (typeof text === "string" && /\p{L}|^\W{3}/u.test(text)) found.push({ index, at, text: text.trim() });
  }
  return found;
}

/** Whether a text is unlike what its column holds in the rows that are surely records. */
function createJudge(table: Table, lone: ReadonlySet<number>): (line: Lone) => boolean {
  const samples = table.columns.map((values) => {
    const cells = values.slice(0, SAMPLE_ROWS).filter((value, index) => !lone.has(index) && !isBlank(value));
    const texts = cells.filter((value) => typeof value === "string");
    return {
      hasDigits: cells.length > 0 && cells.every((value) => /\d/.test(textOf(value)) || isTotalLabel(textOf(value))),
      words: Math.max(NAME_WORDS, ...texts.map((text) => 1.5 * wordsIn(text))),
      hasNotes: texts.some((text) => NOTE.test(text)),
    };
  });
  return ({ at, text }) => {
    const { hasDigits, words, hasNotes } = samples[at] as (typeof samples)[number];
    if (isPlaceholder(text) || parseNumber(text)) return /^\W{3}/.test(text);
    return (NOTE.test(text) && !hasNotes) || wordsIn(text) > words || (hasDigits && at === 0 && !/\d/.test(text));
  };
}

/**
 * Lines of text among and under the records: notes, and the headings of sections. A record of which only the name is
 * filled in looks the same, so each needs some other sign.
 */
export function linesOfText(sheet: Sheet, table: Table, headers: ReadonlySet<number>): number[] {
  const lines = loneRows(table).filter(({ index, text }) => !headers.has(index) && !isTotalLabel(text));
  const count = table.rows.length;
  if (table.columns.length < 2) {
    const last = lines.at(-1);
    return last && last.index === count - 1 && (isAfterGap(table, last.index) ? NOTE : /^`{3}/).test(last.text)
      ? [last.index]
      : [];
  }
  if (lines.length === count) return [];
  const lone = new Set(lines.map(({ index }) => index));
  const isUnlike = createJudge(table, lone);
  const wide = new Set(sheet.merges.filter(({ left, right }) => right > left).map(({ top, left }) => `${top} ${left}`));
  const place = (index: number, at: number): [number, number] => [Number(table.rows[index]), Number(table.indexes[at])];
  const standsOut = ({ index, at }: Lone): boolean => {
    const record = place(lone.has(index + 1) || index + 1 === count ? index - 1 : index + 1, at);
    const isMerged = wide.has(place(index, at).join(" ")) && !wide.has(record.join(" "));
    return isMerged || (isBoldAt(sheet, ...place(index, at)) && !isBoldAt(sheet, ...record));
  };
  let end = count;
  while (lone.has(end - 1)) end--;
  const among = lines.filter(({ index }) => index < end);
  const under = lines.filter(({ index }) => index >= end);
  // Sections start at the top, and no heading is followed by another.
  const areSections =
    among.length > 1 && among[0]?.index === 0 && among.every(({ index, at }) => at === 0 && !lone.has(index + 1));
  const isHeading = ({ index }: Lone): boolean =>
    areSections && (table.columns.length > 2 || index === 0 || isAfterGap(table, index) || !lone.has(index + 2));
  const found = among.filter((line) => standsOut(line) || isUnlike(line) || isHeading(line));
  const hasBareRecords = found.length < among.length;
  const first = under.findIndex(
    (line) => standsOut(line) || isUnlike(line) || (isAfterGap(table, line.index) && !hasBareRecords),
  );
  return [...found, ...(first === -1 ? [] : under.slice(first))].map(({ index }) => index);
}

/**
 * What follows the last record and doesn't fit the columns, such as `Prepared by | Finance`, or any line of text under
 * the last total. `table` has its cleaned values.
 */
export function footRows(table: Table, surveys: Survey[], aside: ReadonlySet<number>, totals: number[]): number[] {
  const misfits = (value: Value, at: number): boolean => {
    const { kind } = surveys[at] as Survey;
    if (kind === "number") return value instanceof DateValue || (typeof value === "string" && /\p{L}{3}/u.test(value));
    if (kind === "date") return !(value instanceof DateValue);
    return (
      typeof value !== "string" && table.columns[at]?.slice(0, 3).every((each) => typeof each === "string") === true
    );
  };
  const found: number[] = [];
  let block: number[] = [];
  for (let index = table.rows.length - 1; index > 0; index--) {
    const cells = rowValues(table, index);
    const filled = cells.flatMap((value, at) => (isBlank(value) ? [] : [{ value, at }]));
    const isUnderTotal = totals.at(-1) === index - 1;
    const { value: first, at: column = 0 } = filled[0] ?? {};
    const isMarked = NOTE.test(textOf(first)) && !NOTE.test(textOf(table.columns[column]?.[0]));
    const isNote = typeof first === "string" && (filled.length === 1 || isMarked);
    const isOdd = isNote || filled.some(({ value, at }) => misfits(value, at));
    if (!aside.has(index)) {
      if (!isOdd || filled.length > Math.max(2, cells.length / 2) || cells.length < 2) break;
      block.push(index);
    }
    if (!isAfterGap(table, index) && !isUnderTotal) continue;
    const isOnlyNames = block.every((each) => rowValues(table, each).filter((value) => !isBlank(value)).length === 1);
    if (block.length > 0 && isOnlyNames && !isUnderTotal && isNote) break;
    found.push(...block);
    block = [];
  }
  return found;
}
