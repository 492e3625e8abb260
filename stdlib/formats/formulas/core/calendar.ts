import { DAY_MS, DAYS_TO_1904, END_SERIAL, LEAP_BUG_SERIAL } from "../../workbook/serials.js";
import { NUM } from "./operands.js";
import { type FunctionParameter, number, refined, strictNumber } from "./parameters.js";

/** The serial of 1 January 1970, in the 1900 system. */
const UNIX_EPOCH = 25_569;

/** Months count from 1. */
export interface CalendarDay {
  year: number;
  month: number;
  day: number;
}

export function dayOf(serial: number, date1904: boolean): CalendarDay {
  const days = Math.floor(serial) + (date1904 ? DAYS_TO_1904 : 0);
  if (days === 0) return { year: 1900, month: 1, day: 0 };
  if (days === LEAP_BUG_SERIAL) return { year: 1900, month: 2, day: 29 };
  const date = new Date((days + (days < LEAP_BUG_SERIAL ? 1 : 0) - UNIX_EPOCH) * DAY_MS);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** A month or day past its end runs on into the next. */
export function serialOfDay(year: number, month: number, day: number, date1904: boolean): number {
  const first = Date.UTC(year, month - 1, 1) / DAY_MS + UNIX_EPOCH;
  return first + day - 1 - (date1904 ? DAYS_TO_1904 : first <= LEAP_BUG_SERIAL ? 1 : 0);
}

export function daysInMonth(year: number, month: number): number {
  return serialOfDay(year, month + 1, 1, false) - serialOfDay(year, month, 1, false);
}

/** From 0 for Sunday. */
export function weekdayOf(serial: number, date1904: boolean): number {
  return (((Math.floor(serial) + (date1904 ? DAYS_TO_1904 : 0) + 6) % 7) + 7) % 7;
}

export function validDate(serial: number, date1904: boolean): number | typeof NUM {
  return serial >= 0 && serial < END_SERIAL - (date1904 ? DAYS_TO_1904 : 0) ? serial : NUM;
}

/** The same day of a later month, or that month's last if it is shorter or `toEnd` is set. */
export function addMonths(
  { year, month, day }: CalendarDay,
  months: number,
  toEnd: boolean,
  date1904: boolean,
): number {
  const last = daysInMonth(year, month + months);
  return serialOfDay(year, month + months, toEnd ? last : Math.min(day, last), date1904);
}

export function isMonthEnd({ year, month, day }: CalendarDay): boolean {
  return day === daysInMonth(year, month);
}

/** Days between two dates if every month had 30, by the rules of `DAYS360`, of American bonds or of European ones. */
export function days360(from: CalendarDay, to: CalendarDay, rules: "days360" | "american" | "european"): number {
  const endsFebruary = (date: CalendarDay): boolean => rules !== "european" && date.month === 2 && isMonthEnd(date);
  const first = endsFebruary(from) ? 30 : Math.min(from.day, 30);
  const cutsLast = rules === "european" || (rules === "american" ? from.day >= 30 : first === 30);
  const isFebruaryToFebruary = rules === "american" && endsFebruary(from) && endsFebruary(to);
  const last = isFebruaryToFebruary || (to.day === 31 && cutsLast) ? 30 : to.day;
  return (to.year - from.year) * 360 + (to.month - from.month) * 30 + last - first;
}

/** By a day count basis: 0 is 30/360, 1 actual/actual, 2 actual/360, 3 actual/365 and 4 European 30/360. */
export function daysBetween(start: number, end: number, basis: number, date1904: boolean): number {
  if (basis !== 0 && basis !== 4) return end - start;
  return days360(dayOf(start, date1904), dayOf(end, date1904), basis === 0 ? "american" : "european");
}

/** The length of the year that a basis divides by, between two dates in order. */
function yearLength(start: number, end: number, basis: number, date1904: boolean): number {
  if (basis !== 1) return basis === 3 ? 365 : 360;
  const [from, to] = [dayOf(start, date1904), dayOf(end, date1904)];
  if (from.year === to.year || end > addMonths(from, 12, false, date1904)) {
    const days = serialOfDay(to.year + 1, 1, 1, false) - serialOfDay(from.year, 1, 1, false);
    return days / (to.year - from.year + 1);
  }
  const leapDays = [from.year, to.year]
    .filter((year) => daysInMonth(year, 2) === 29)
    .map((year) => serialOfDay(year, 2, 29, date1904));
  return leapDays.some((day) => day >= start && day <= end) ? 366 : 365;
}

export function yearFraction(start: number, end: number, basis: number, date1904: boolean): number {
  const [first, last] = [Math.min(start, end), Math.max(start, end)];
  return daysBetween(first, last, basis, date1904) / yearLength(first, last, basis, date1904);
}

/** A date with its time. */
export const moment = refined(number, (serial, scope) => validDate(serial, scope.date1904));
/** A date without its time. */
export const date = refined(strictNumber, (serial, scope) => validDate(Math.floor(serial), scope.date1904));
export const basis: FunctionParameter<number> = {
  ...refined(strictNumber, (value) => (value >= 0 && value < 5 ? Math.trunc(value) : NUM)),
  fallback: { value: 0, ifEmpty: true },
};
