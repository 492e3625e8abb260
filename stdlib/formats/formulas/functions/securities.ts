import { addMonths, basis, date, dayOf, daysBetween, isMonthEnd, yearFraction } from "../core/calendar.js";
import type { Evaluation } from "../core/evaluation.js";
import { refuse } from "../core/limits.js";
import { failWith, NUM } from "../core/operands.js";
import {
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  notNegative,
  number,
  optional,
  positive,
  where,
} from "../core/parameters.js";
import { rateWhere } from "./finance.js";

export const frequency = where(integer, (times) => times === 1 || times === 2 || times === 4);

/** The coupon period in which a bond is bought. */
interface CouponPeriod {
  previous: number;
  next: number;
  /** Coupons still to be paid. */
  count: number;
  days: number;
  daysGone: number;
  daysLeft: number;
  perYear: number;
}

export function periodOf(
  { date1904 }: Evaluation,
  settlement: number,
  maturity: number,
  perYear: number,
  counted: number,
): CouponPeriod {
  if (settlement >= maturity) failWith(NUM);
  const end = dayOf(maturity, date1904);
  const before = (coupons: number): number => addMonths(end, (-coupons * 12) / perYear, isMonthEnd(end), date1904);
  let count = Math.max((end.year - dayOf(settlement, date1904).year - 1) * perYear, 1);
  while (before(count) > settlement) count++;
  const [previous, next] = [before(count), before(count - 1)];
  const days = counted === 1 ? next - previous : (counted === 3 ? 365 : 360) / perYear;
  const daysGone = daysBetween(previous, settlement, counted, date1904);
  const daysLeft = counted === 0 ? days - daysGone : daysBetween(settlement, next, counted, date1904);
  return { previous, next, count, days, daysGone, daysLeft, perYear };
}

const ofPeriod = (field: keyof CouponPeriod): FunctionDefinition =>
  define([here, date, date, frequency, basis], (...given) => periodOf(...given)[field]);

/** Each payment's worth today for 100 of face value, and how many periods away it is. */
function payments(
  { count, days, daysGone, perYear }: CouponPeriod,
  rate: number,
  earned: number,
  redemption: number,
): Array<[worth: number, periods: number]> {
  return Array.from({ length: count }, (_, at) => {
    const periods = at + (days - daysGone) / days;
    return [
      ((100 * rate) / perYear + (at === count - 1 ? redemption : 0)) / (1 + earned / perYear) ** periods,
      periods,
    ];
  });
}

function price(period: CouponPeriod, rate: number, earned: number, redemption: number): number {
  const { count, days, daysGone, perYear } = period;
  const coupon = (100 * rate) / perYear;
  const worth =
    count === 1
      ? (coupon + redemption) / (1 + ((earned / perYear) * (days - daysGone)) / days)
      : payments(period, rate, earned, redemption).reduce((total, [each]) => total + each, 0);
  return worth - (coupon * daysGone) / days;
}

function duration(isModified: boolean): FunctionDefinition {
  return define(
    [here, date, date, notNegative, notNegative, frequency, basis],
    (scope, settlement, maturity, rate, earned, perYear, counted) => {
      const all = payments(periodOf(scope, settlement, maturity, perYear, counted), rate, earned, 100);
      const periods =
        all.reduce((total, [worth, away]) => total + worth * away, 0) /
        all.reduce((total, [worth]) => total + worth, 0);
      return periods / perYear / (isModified ? 1 + earned / perYear : 1);
    },
  );
}

function years({ date1904 }: Evaluation, start: number, end: number, counted: number): number {
  return start >= end ? failWith(NUM) : yearFraction(start, end, counted, date1904);
}

/** A security that pays only when it matures, so many years on. */
function discount(calculate: (term: number, a: number, b: number) => number): FunctionDefinition {
  return define([here, date, date, positive, positive, basis], (scope, start, end, a, b, counted) =>
    calculate(years(scope, start, end, counted), a, b),
  );
}

/** One that pays its interest then. The spans are from its issue to its maturity and its sale, and between those. */
function atMaturity(
  calculate: (rate: number, other: number, whole: number, gone: number, left: number) => number,
): FunctionDefinition {
  return define(
    [here, date, date, date, notNegative, notNegative, basis],
    (scope, sold, matures, issued, rate, other, counted) =>
      calculate(
        rate,
        other,
        years(scope, issued, matures, counted),
        years(scope, issued, sold, counted),
        years(scope, sold, matures, counted),
      ),
  );
}

function bill(calculate: (days: number, given: number) => number): FunctionDefinition {
  return define([here, date, date, positive], ({ date1904 }, start, end, given) =>
    start >= end || end > addMonths(dayOf(start, date1904), 12, false, date1904) ? NUM : calculate(end - start, given),
  );
}

const HALF_YEAR = 182;

function bondEquivalent(days: number, rate: number): number {
  if (days <= HALF_YEAR) return (365 * rate) / (360 - rate * days);
  const [term, cost] = [days / 365, 1 - (rate * days) / 360];
  return (Math.sqrt(term * term - (2 * term - 1) * (1 - 1 / cost)) - term) / (term - 0.5);
}

export const SECURITIES: Functions = {
  COUPPCD: ofPeriod("previous"),
  COUPNCD: ofPeriod("next"),
  COUPNUM: ofPeriod("count"),
  COUPDAYS: ofPeriod("days"),
  COUPDAYBS: ofPeriod("daysGone"),
  COUPDAYSNC: ofPeriod("daysLeft"),
  PRICE: define(
    [here, date, date, notNegative, notNegative, positive, frequency, basis],
    (scope, settlement, maturity, rate, earned, redemption, perYear, counted) =>
      price(periodOf(scope, settlement, maturity, perYear, counted), rate, earned, redemption),
  ),
  YIELD: define(
    [here, date, date, notNegative, positive, positive, frequency, basis],
    (scope, settlement, maturity, rate, paid, redemption, perYear, counted) => {
      const period = periodOf(scope, settlement, maturity, perYear, counted);
      return rateWhere((earned) => price(period, rate, earned, redemption) - paid, rate);
    },
  ),
  DURATION: duration(false),
  MDURATION: duration(true),
  ACCRINT: define(
    [here, date, date, date, positive, optional(positive, 1000), frequency, basis, optional(number, 1)],
    (scope, issued, firstPaid, sold, rate, face, _, counted, fromIssue) => {
      if (counted === 1 || (!fromIssue && sold > firstPaid))
        refuse("the calculator has ACCRINT only from the issue, and not on the actual/actual basis");
      return face * rate * years(scope, issued, sold, counted);
    },
  ),
  ACCRINTM: define(
    [here, date, date, positive, optional(positive, 1000), basis],
    (scope, issued, sold, rate, face, counted) => face * rate * years(scope, issued, sold, counted),
  ),
  DISC: discount((term, paid, redemption) => (1 - paid / redemption) / term),
  INTRATE: discount((term, paid, redemption) => (redemption / paid - 1) / term),
  YIELDDISC: discount((term, paid, redemption) => (redemption / paid - 1) / term),
  RECEIVED: discount((term, paid, rate) => (rate * term >= 1 ? failWith(NUM) : paid / (1 - rate * term))),
  PRICEDISC: discount((term, rate, redemption) => redemption * (1 - rate * term)),
  PRICEMAT: atMaturity(
    (rate, earned, whole, gone, left) => 100 * ((1 + whole * rate) / (1 + left * earned) - gone * rate),
  ),
  YIELDMAT: atMaturity((rate, paid, whole, gone, left) => ((1 + whole * rate) / (paid / 100 + gone * rate) - 1) / left),
  TBILLPRICE: bill((days, rate) => (rate * days >= 360 ? failWith(NUM) : 100 * (1 - (rate * days) / 360))),
  TBILLYIELD: bill((days, paid) => ((100 / paid - 1) * 360) / days),
  TBILLEQ: bill(bondEquivalent),
};
