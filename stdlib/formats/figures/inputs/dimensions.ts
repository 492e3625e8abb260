import { parseDate } from "../../table/dates.js";
import { ENGLISH_MONTHS } from "../../table/months.js";
import { DateValue, textOf, type Value } from "../../workbook/values.js";
import type { ScriptFacts } from "../script.js";
import { type Dataset, type DatasetField, REPEAT } from "./dataset.js";

/** A way to put an input's rows in groups: by a column's words, or by the month, quarter or year of its dates. */
export interface Dimension {
  field: DatasetField;
  /** Each row's group, or -1. */
  codes: Int32Array;
  labels: string[];
  /** For each group, what a document may call it, in lower case. */
  names: string[][];
  /** The groups that the rows fall in when the column is read carelessly, by the way in which it is. */
  careless: Map<string, Int32Array>;
}

/** A column with more different values names records, not groups. */
const MAX_GROUPS = 5000;
/** How a script may fail to see that two spellings are one name. */
const SAME_NAME: Record<string, (spelt: string, label: string, script: ScriptFacts) => boolean> = {
  exactly: (spelt, label) => spelt === label,
  trimmed: (spelt, label) => spelt.trim() === label,
  "in one case": (spelt, label) => spelt.toLowerCase() === label.toLowerCase(),
  "as typed": (spelt, _label, { strings }) => strings.has(spelt),
};
export const SPELLING_WAYS: readonly string[] = Object.keys(SAME_NAME);
export const MONTH_FIRST = "month first";

function byWords(field: DatasetField, { roles }: Dataset, script: ScriptFacts): Dimension[] {
  const [known, byKey] = [new Map<Value, number>(), new Map<string, number>()];
  const labels: string[] = [];
  const codes = new Int32Array(roles.length).fill(-1);
  for (let index = 0; index < roles.length; index++) {
    const value = field.clean[index] as Value;
    if (value === null) continue;
    let code = known.get(value);
    if (code === undefined) {
      const key = textOf(value).toLowerCase();
      code =
        (field.hasTwins ? byKey.get(key) : undefined) ??
        (Number(roles[index]) > REPEAT ? -1 : labels.push(textOf(value)) - 1);
      if (labels.length > MAX_GROUPS) return [];
      if (code !== -1) byKey.set(key, code) && known.set(value, code);
    }
    codes[index] = code;
  }
  const careless = new Map<string, Int32Array>();
  for (const [way, isSame] of field.hasTwins ? Object.entries(SAME_NAME) : []) {
    const own = codes.map((code, at) =>
      code >= 0 && isSame(textOf(field.spelt[at]), String(labels[code]), script) ? code : -1,
    );
    const isUsed = way !== "as typed" || own.some((code) => code >= 0);
    if (isUsed && own.some((code, at) => code !== codes[at])) careless.set(way, own);
  }
  return [{ field, codes, labels, names: labels.map((label) => [label.toLowerCase()]), careless }];
}

const PERIODS: ReadonlyArray<(year: string, month: number) => [label: string, ...names: string[]]> = [
  (year, month) => {
    const [name = "", digits] = [ENGLISH_MONTHS[month], String(month + 1).padStart(2, "0")];
    return [`${year}-${digits}`, name, name.slice(0, 3), name.slice(0, 4), `${digits}/${year}`, `${month + 1}/${year}`];
  },
  (year, month) => [`${year}-Q${Math.floor(month / 3) + 1}`, `q${Math.floor(month / 3) + 1}`],
  (year) => [year],
];

/** Each row's day as ISO text, or "". Where the file doesn't settle it, the day is taken to come first. */
export function daysOf({ clean, spelt, dateOrder }: DatasetField, order?: "mdy"): string[] {
  const known = new Map<Value, string>();
  const dayOf = (value: Value, index: number): string => {
    if (value instanceof DateValue && (!order || typeof spelt[index] !== "string")) return value.text.slice(0, 10);
    const ms = parseDate(textOf(spelt[index]).trim())?.[order ?? dateOrder ?? "dmy"];
    return ms === undefined ? "" : new Date(ms).toISOString().slice(0, 10);
  };
  return clean.map((value, index) => {
    const key = spelt[index] instanceof DateValue ? spelt[index].serial : (spelt[index] as Value);
    if (!known.has(key)) known.set(key, dayOf(value, index));
    return known.get(key) as string;
  });
}

/** Whether `new Date`, which puts the month first, would misread a column, or would be a guess that the script hides. */
function isMisreadMonthFirst(
  field: DatasetField,
  days: string[],
  monthFirst: string[],
  { code }: ScriptFacts,
): boolean {
  if (field.dateOrder) return field.dateOrder === "dmy";
  const isChosen =
    /dateOrder|\.split\(\s*["'`/]\[?\\?[-/.]|\\d[^\n]*\\d/.test(code) || !/new Date\(|Date\.parse/.test(code);
  const months = (each: string[]): number => new Set(each.map((day) => day.slice(0, 7))).size;
  // The first of each month, or the days of one month, read the other way round would be an odd thing to record.
  const isPlainlyUs =
    monthFirst.every((day) => day === "" || day.endsWith("-01")) || months(monthFirst) < months(days) / 2;
  return !isChosen && !isPlainlyUs;
}

function byPeriod(field: DatasetField, script: ScriptFacts): Dimension[] {
  const days = daysOf(field);
  const isNumeric = field.spelt
    .slice(0, MAX_GROUPS)
    .some((cell) => typeof cell === "string" && /^\s*\d\d?[-/.]\d/.test(cell));
  const swapped = isNumeric ? daysOf(field, "mdy") : undefined;
  const isRisky = swapped && isMisreadMonthFirst(field, days, swapped, script);
  return PERIODS.map((periodOf) => {
    const [labels, names, known]: [string[], string[][], Map<string, number>] = [[], [], new Map([["", -1]])];
    const codeOf = (day: string): number => {
      let code = known.get(day);
      if (code === undefined) {
        const [label, ...others] = periodOf(day.slice(0, 4), Number(day.slice(5, 7)) - 1);
        if (!labels.includes(label)) labels.push(label) && names.push([label.toLowerCase(), ...others]);
        code = labels.indexOf(label);
        known.set(day, code);
      }
      return code;
    };
    const codes = new Int32Array(days.map(codeOf));
    const careless = new Map(isRisky ? [[MONTH_FIRST, new Int32Array(swapped.map(codeOf))]] : []);
    return { field, codes, labels, names, careless };
  });
}

export function dimensionsOf(dataset: Dataset, script: ScriptFacts): Dimension[] {
  return dataset.fields.flatMap((field) => {
    if (field.kind === "date") return byPeriod(field, script);
    return field.kind === "text" || field.kind === "boolean" ? byWords(field, dataset, script) : [];
  });
}
