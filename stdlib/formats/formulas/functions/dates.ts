import {
  addMonths,
  basis,
  type CalendarDay,
  date,
  dayOf,
  days360,
  daysInMonth,
  moment,
  serialOfDay,
  validDate,
  weekdayOf,
  yearFraction,
} from "../core/calendar.js";
import { numberInText } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import { failWith, isError, NUM, orFail, type Scalar, VALUE } from "../core/operands.js";
import {
  arrayOperand,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  logical,
  number,
  optional,
  refined,
  scalar,
  strictNumber,
  text,
  trailing,
  where,
} from "../core/parameters.js";
import { eachValue } from "../core/samples.js";

const DAY_SECONDS = 86_400;
/** Excel holds the parts of a date or time in 16 bits. */
const MAX_PART = 32_767;
const [ISO_WEEKS, MONDAY, THURSDAY] = [21, 1, 4];

/** A time within half a second of midnight belongs to the next day. */
const secondsOf = (serial: number): number => Math.round(serial * DAY_SECONDS);
const wholeDay = refined(moment, (serial) => Math.floor(secondsOf(serial) / DAY_SECONDS));
const calendarDay = refined(wholeDay, (serial, scope) => dayOf(serial, scope.date1904));
const ofTime = (unit: number, count: number): FunctionDefinition =>
  define([moment], (serial) => Math.floor(secondsOf(serial) / unit) % count);
const timePart = where(integer, (count) => count <= MAX_PART);
const floored = refined(number, Math.floor);

/** The machine's own clock and zone, as in Excel. */
function now({ date1904 }: Evaluation): number {
  const at = new Date();
  const seconds = (at.getHours() * 60 + at.getMinutes()) * 60 + at.getSeconds();
  return serialOfDay(at.getFullYear(), at.getMonth() + 1, at.getDate(), date1904) + seconds / DAY_SECONDS;
}

/** A number that is spelt as a date or a time, and not as an amount. */
const spelledMoment = refined(scalar, (value, scope) => {
  const isDate = typeof value === "string" && /\d *[-/:]|[a-df-z]/i.test(value) && !/[$%]|\d \d+\/\d+ *$/.test(value);
  return (isDate ? numberInText(value, scope) : undefined) ?? VALUE;
});

/** The day on which a week starts, from 0 for Sunday, for a `WEEKDAY` or `WEEKNUM` type. */
function weekStart(type: number): number {
  return type === 1 ? 0 : type === 2 ? MONDAY : type >= 11 && type <= 17 ? (type - 10) % 7 : failWith(NUM);
}

const daysSince = (serial: number, start: number, date1904: boolean): number =>
  (weekdayOf(serial, date1904) - start + 7) % 7;

function isoWeek(serial: number, date1904: boolean): number {
  const thursday = serial - daysSince(serial, MONDAY, date1904) + THURSDAY - MONDAY;
  return Math.floor((thursday - serialOfDay(dayOf(thursday, date1904).year, 1, 1, date1904)) / 7) + 1;
}

function weekNumber({ date1904 }: Evaluation, serial: number, type: number): number {
  if (type === ISO_WEEKS) return isoWeek(serial, date1904);
  const first = serialOfDay(dayOf(serial, date1904).year, 1, 1, date1904);
  return Math.floor((serial - first + daysSince(first, weekStart(type), date1904)) / 7) + 1;
}

function difference({ date1904 }: Evaluation, start: number, end: number, unit: string): Scalar {
  if (start > end) return NUM;
  const [from, to] = [dayOf(start, date1904), dayOf(end, date1904)];
  const months = (to.year - from.year) * 12 + to.month - from.month - Number(to.day < from.day);
  const years = Math.floor(months / 12);
  const results: Record<string, number> = {
    Y: years,
    M: months,
    D: end - start,
    YM: months % 12,
    MD: to.day - from.day + (to.day < from.day ? daysInMonth(to.year, to.month - 1) : 0),
    YD: end - serialOfDay(from.year + years, from.month, from.day, date1904),
  };
  return results[unit.toUpperCase()] ?? NUM;
}

/** Whether each day of the week is off, from Sunday. */
const weekend = refined(scalar, (code): boolean[] | typeof NUM => {
  if (typeof code === "string" && code.length > 2)
    return /^[01]{7}$/.test(code) ? [...(code.slice(6) + code.slice(0, 6))].map((each) => each === "1") : VALUE;
  const type = Math.trunc(Number(code));
  const off =
    type >= 1 && type <= 7 ? [(type + 5) % 7, (type + 6) % 7] : type >= 11 && type <= 17 ? [type - 11] : undefined;
  return off ? Array.from({ length: 7 }, (_, day) => off.includes(day)) : NUM;
});
const USUAL_WEEKEND = [true, false, false, false, false, false, true];

const holidays = optional(
  refined(arrayOperand, (given, scope) => {
    const days = new Set<number>();
    eachValue(scope, [given], (value) => {
      if (value !== null) days.add(orFail(date.read(value, scope)));
    });
    return days;
  }),
  new Set<number>(),
);

function workingDays(
  { date1904 }: Evaluation,
  start: number,
  end: number,
  off: readonly boolean[],
  days: ReadonlySet<number>,
): number {
  const [first, last] = [Math.min(start, end), Math.max(start, end)];
  const isWorked = (day: number): boolean => !off[weekdayOf(day, date1904)];
  const weeks = Math.floor((last - first + 1) / 7);
  let count = weeks * off.filter((isOff) => !isOff).length;
  for (let day = first + 7 * weeks; day <= last; day++) count += Number(isWorked(day));
  for (const day of days) count -= Number(day >= first && day <= last && isWorked(day));
  return start <= end ? count : -count;
}

function workday(
  scope: Evaluation,
  start: number,
  count: number,
  off: readonly boolean[],
  days: ReadonlySet<number>,
): Scalar {
  if (off.every(Boolean)) return VALUE;
  let day = start;
  for (let left = Math.abs(Math.trunc(count)); left > 0; ) {
    day += Math.sign(count);
    scope.spend(1);
    if (isError(validDate(day, scope.date1904))) return NUM;
    if (!off[weekdayOf(day, scope.date1904)] && !days.has(day)) left--;
  }
  return day;
}

function monthsOn(toEnd: boolean): FunctionDefinition {
  return define([here, date, strictNumber], ({ date1904 }, serial, months) =>
    validDate(addMonths(dayOf(serial, date1904), Math.trunc(months), toEnd, date1904), date1904),
  );
}

export const DATES: Functions = {
  TODAY: define([here], (scope) => Math.floor(now(scope))),
  NOW: define([here], now),
  DATE: define([here, integer, floored, floored], ({ date1904 }, year, month, day) =>
    year < 0 || year > 9999 || Math.abs(month) >= MAX_PART
      ? NUM
      : validDate(serialOfDay(year < 1900 ? year + 1900 : year, month, day, date1904), date1904),
  ),
  TIME: define([timePart, timePart, timePart], (hours, minutes, seconds) => {
    const total = (hours * 60 + minutes) * 60 + seconds;
    return total < 0 ? NUM : (total % DAY_SECONDS) / DAY_SECONDS;
  }),
  DATEVALUE: define([spelledMoment], Math.floor),
  TIMEVALUE: define([spelledMoment], (serial) =>
    serial < 1 ? serial : (Math.round(serial * DAY_SECONDS * 1000) % (DAY_SECONDS * 1000)) / (DAY_SECONDS * 1000),
  ),
  YEAR: define([calendarDay], ({ year }) => year),
  MONTH: define([calendarDay], ({ month }) => month),
  DAY: define([calendarDay], ({ day }) => day),
  HOUR: ofTime(3600, 24),
  MINUTE: ofTime(60, 60),
  SECOND: ofTime(1, 60),
  WEEKDAY: define([here, wholeDay, trailing(integer, 1)], ({ date1904 }, serial, type) =>
    type === 3 ? daysSince(serial, MONDAY, date1904) : daysSince(serial, weekStart(type), date1904) + 1,
  ),
  WEEKNUM: define([here, date, optional(integer, 1)], weekNumber),
  ISOWEEKNUM: define([here, wholeDay], ({ date1904 }, serial) => isoWeek(serial, date1904)),
  EDATE: monthsOn(false),
  EOMONTH: monthsOn(true),
  DAYS: define([moment, moment], (end, start) => Math.floor(end) - Math.floor(start)),
  DAYS360: define([calendarDay, calendarDay, optional(logical, false)], (from: CalendarDay, to, isEuropean) =>
    days360(from, to, isEuropean ? "european" : "days360"),
  ),
  DATEDIF: define([here, refined(moment, Math.floor), refined(moment, Math.floor), text], difference),
  YEARFRAC: define([here, date, date, basis], ({ date1904 }, start, end, counted) =>
    yearFraction(start, end, counted, date1904),
  ),
  NETWORKDAYS: define([here, date, date, holidays], (scope, start, end, days) =>
    workingDays(scope, start, end, USUAL_WEEKEND, days),
  ),
  "NETWORKDAYS.INTL": define([here, date, date, optional(weekend, USUAL_WEEKEND), holidays], workingDays),
  WORKDAY: define([here, date, strictNumber, holidays], (scope, start, count, days) =>
    workday(scope, start, count, USUAL_WEEKEND, days),
  ),
  "WORKDAY.INTL": define([here, date, strictNumber, optional(weekend, USUAL_WEEKEND), holidays], workday),
};
