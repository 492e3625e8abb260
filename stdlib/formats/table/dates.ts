import { monthNamed } from "./months.js";
import { narrowed } from "./numbers.js";

/** Text that spells a date. The two readings differ for `01/02/2024`, and one is missing for `13/02/2024`. */
export interface DateText {
  /** Its wall-clock time as UTC milliseconds if the day comes first, and if the month does. */
  dmy: number | undefined;
  mdy: number | undefined;
  /** The family of spellings, such as `n/n/y`. One column should have only one. */
  shape: string;
  /** From UTC, such as `-05:00`. It is not applied: the time stays as it was written. */
  offset?: string | undefined;
}

const TIME =
  /(?:T|,?\s+(?:(?:at|um|à)\s+)?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap]m)|Uhr)?\s*(?:Z|UTC|GMT)?(?:([-+]\d\d):?(\d\d)?)?$/i;
/** An English one, or any word before a comma. */
const WEEKDAY = /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?|[\p{L}-]{2,13}\.?,)\s+(?=.*\d\D+\d)/iu;
const YEAR_FIRST = /^(\d{4})([-/.年년]) ?(\d\d?)(?:\2|[月월]) ?(\d\d?)[日일.]?$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME =
  /^(?:\p{L}{5,10} )?(\d\d?)(?:st|nd|rd|th|er|º|\.)?(?: de| of)?[-/ ]?(\p{L}{3,12})\.?,?(?: del?)?[-/ ]?(\d{4}|\d\d)(?: ?[rгр]\.)?$/iu;
const NAME_THEN_DAY = /^(\p{L}{3,12})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d\d)$/iu;
const YEAR_THEN_NAME = /^(\d{4})\.?[-/ ](\p{L}{3,12})\.?[-/ ](\d\d?)\.?$/u;
const CLOCK = /^(-?)(\d{1,5}):([0-5]\d)(?::([0-5]\d))?(?: ?([ap])\.?m\.?)?$/i;
/** Every date has a day and a year, which most text lacks. */
const TWO_NUMBERS = /[\d０-９][^\d０-９]+[\d０-９]/;
/** A two-digit year below it is in this century, as on Windows. */
const CENTURY_PIVOT = 50;
const MAX_LENGTH = 50;

function dayOf(yearText = "", month: string | number = 0, day = ""): number | undefined {
  const short = Number(yearText);
  const year = yearText.length > 2 ? short : short + (short < CENTURY_PIVOT ? 2000 : 1900);
  const date = new Date(Date.UTC(year, Number(month) - 1, Number(day)));
  return year >= 1000 && date.getUTCMonth() === Number(month) - 1 ? date.getTime() : undefined;
}

function certain(ms: number | undefined, shape: string): DateText {
  return { dmy: ms, mdy: ms, shape };
}

function parseDay(text: string): DateText | undefined {
  let match = YEAR_FIRST.exec(text);
  if (match) return certain(dayOf(match[1], match[3], match[4]), `y${match[2]}m${match[2]}d`);
  match = YEAR_LAST.exec(text);
  if (match) {
    const [, first, mark, second, year = ""] = match;
    const isVersion = mark === "." && year.length === 2 && text.length < "01.02.24".length;
    const shape = `n${mark}n${mark}y`;
    return isVersion ? undefined : { dmy: dayOf(year, second, first), mdy: dayOf(year, first, second), shape };
  }
  match = DAY_THEN_NAME.exec(text);
  if (match) return certain(dayOf(match[3], monthNamed(match[2] as string), match[1]), "d month y");
  match = YEAR_THEN_NAME.exec(text);
  if (match) return certain(dayOf(match[1], monthNamed(match[2] as string), match[3]), "y month d");
  match = NAME_THEN_DAY.exec(text);
  return match ? certain(dayOf(match[3], monthNamed(match[1] as string), match[2]), "month d y") : undefined;
}

/** Milliseconds from midnight, or NaN. */
function sinceMidnight([, hour, minute, secondText = "0", half]: string[]): number {
  const second = Number(secondText.replace(",", "."));
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || second >= 60) return Number.NaN;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return Math.round(((hours * 60 + Number(minute)) * 60 + second) * 1000);
}

/** A time of day or a duration, in days. With only two parts it is taken as hours and minutes. */
export function parseClock(text: string): number | undefined {
  const [, minus, hour, minute, second = "0", half] = (text.includes(":") && CLOCK.exec(text)) || [];
  if (hour === undefined || (half && Number(hour) > 12)) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return ((minus ? -1 : 1) * ((hours * 60 + Number(minute)) * 60 + Number(second))) / 86_400;
}

/** `typed` must be trimmed. */
export function parseDate(typed: string): DateText | undefined {
  if (typed.length < 6 || typed.length > MAX_LENGTH || !TWO_NUMBERS.test(typed)) return undefined;
  const text = narrowed(typed).replace(/\s+/g, " ");
  const time = text.includes(":") ? TIME.exec(text) : null;
  const day = parseDay(text.slice(0, time?.index).replace(WEEKDAY, ""));
  const ms = time ? sinceMidnight(time) : 0;
  if (!day || Number.isNaN(ms) || (day.dmy ?? day.mdy) === undefined) return undefined;
  const at = (midnight: number | undefined): number | undefined => (midnight === undefined ? undefined : midnight + ms);
  const offset = time?.[5] && `${time[5]}:${time[6] ?? "00"}`;
  return { dmy: at(day.dmy), mdy: at(day.mdy), shape: day.shape, offset };
}
