import { narrowed } from "./numbers.js";

/** Text that spells a date. The two readings differ for `01/02/2024`, and one is missing for `13/02/2024`. */
export interface DateText {
  /** Its wall-clock time as UTC milliseconds if the day comes first, and if the month does. */
  dmy: number | undefined;
  mdy: number | undefined;
  /** The family of spellings, such as `n/n/y`. One column should have only one. */
  shape: string;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME = /(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|GMT)?(?:([-+]\d\d):?(\d\d)?)?$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const YEAR_FIRST = /^(\d{4})([-/.年])(\d\d?)(?:\2|月)(\d\d?)日?$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d\d)$/i;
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

function monthNamed(name = ""): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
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
  if (match) return certain(dayOf(match[3], monthNamed(match[2]), match[1]), "d month y");
  match = NAME_THEN_DAY.exec(text);
  return match ? certain(dayOf(match[3], monthNamed(match[1]), match[2]), "month d y") : undefined;
}

/** Milliseconds from midnight, or NaN. A time with an offset is moved to UTC. */
function sinceMidnight([, hour, minute, second = "0", half, zoneHours = "+0", zoneMinutes = "0"]: string[]): number {
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) >= 60) return Number.NaN;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = Number(zoneHours) * 60 + Number(zoneHours[0] + zoneMinutes);
  return Math.round(((hours * 60 + Number(minute) - offset) * 60 + Number(second)) * 1000);
}

/** `typed` must be trimmed. */
export function parseDate(typed: string): DateText | undefined {
  if (typed.length < 6 || typed.length > MAX_LENGTH || !TWO_NUMBERS.test(typed)) return undefined;
  const text = narrowed(typed);
  const time = text.includes(":") ? TIME.exec(text) : null;
  const day = parseDay(text.slice(0, time?.index).replace(WEEKDAY, ""));
  const ms = time ? sinceMidnight(time) : 0;
  if (!day || Number.isNaN(ms) || (day.dmy ?? day.mdy) === undefined) return undefined;
  const at = (midnight: number | undefined): number | undefined => (midnight === undefined ? undefined : midnight + ms);
  return { dmy: at(day.dmy), mdy: at(day.mdy), shape: day.shape };
}
