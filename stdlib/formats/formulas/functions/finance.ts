import { date } from "../core/calendar.js";
import type { Evaluation } from "../core/evaluation.js";
import { DIV0, failWith, NUM, orFail, type Scalar, VALUE, type ValueArray } from "../core/operands.js";
import {
  counting,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  logical,
  many,
  matrix,
  natural,
  number,
  operand,
  optional,
  positive,
  refined,
  where,
} from "../core/parameters.js";
import { arraySample, numbersOf } from "../core/samples.js";
import { addUp, quotient } from "./summaries.js";

const MAX_NEWTON_STEPS = 100;
const RATE_PRECISION = 1e-13;
/** The rate at which a balance is 0: by Newton's method from the guess, as Excel does, or else by halving. */
export function rateWhere(balance: (rate: number) => number, guess: number): number {
  let rate = guess;
  for (let step = 0; step < MAX_NEWTON_STEPS && Number.isFinite(rate); step++) {
    const nudge = 1e-7 * Math.min(1 + rate, Math.max(1, Math.abs(rate)));
    const change = (balance(rate) * 2 * nudge) / (balance(rate + nudge) - balance(rate - nudge));
    if (Math.abs(change) < RATE_PRECISION * Math.max(1, Math.abs(rate))) return rate - change;
    rate = rate - change <= -1 ? (rate - 1) / 2 : rate - change;
  }
  const stops = [-0.999_999, -0.99, -0.9, -0.5, 0, 0.1, 0.5, 1, 10, 1000, 1e6];
  const at = stops.findIndex((stop, index) => balance(stop) * balance(stops[index + 1] ?? stop) < 0);
  let [low, high] = at === -1 ? failWith(NUM) : (stops.slice(at) as [number, number]);
  for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
    const middle = (low + high) / 2;
    if (balance(low) * balance(middle) > 0) low = middle;
    else high = middle;
  }
  return low;
}

/** What a payment of 1 each period has grown to. `early` is 1 if payments come at the start of a period. */
function annuity(rate: number, periods: number, early: number): number {
  if (rate === 0) return periods;
  return ((1 + rate * early) * (rate > -1 ? Math.expm1(periods * Math.log1p(rate)) : (1 + rate) ** periods - 1)) / rate;
}

function futureValue(rate: number, periods: number, payment: number, present: number, early: number): number {
  return -(present * (1 + rate) ** periods + payment * annuity(rate, periods, early));
}

function paymentOf(rate: number, periods: number, present: number, future: number, early: number): number {
  return -(present * (1 + rate) ** periods + future) / annuity(rate, periods, early);
}

function interest(
  rate: number,
  period: number,
  periods: number,
  present: number,
  future: number,
  early: number,
): number {
  if (period < 1 || period >= periods + 1) failWith(NUM);
  if (early && period === 1) return 0;
  return (
    (futureValue(rate, period - 1, paymentOf(rate, periods, present, future, early), present, early) * rate) /
    (1 + rate * early)
  );
}

const principal: typeof interest = (rate, period, periods, present, future, early) =>
  paymentOf(rate, periods, present, future, early) - interest(rate, period, periods, present, future, early);

function cumulative(part: typeof interest): FunctionDefinition {
  return define(
    [here, positive, positive, positive, counting, counting, where(number, (type) => type === 0 || type === 1)],
    (scope, rate, periods, present, first, last, early) => {
      if (first > last || last > periods) return NUM;
      scope.spend(20 * (last - first));
      let total = 0;
      for (let period = first; period <= last; period++) total += part(rate, period, periods, present, 0, early);
      return total;
    },
  );
}

const discounted = (rate: number, flows: readonly number[], timeOf: (at: number) => number): number =>
  flows.reduce((total, flow, at) => total + flow / (1 + rate) ** timeOf(at), 0);

function rateOfReturn(
  scope: Evaluation,
  flows: readonly number[],
  timeOf: (at: number) => number,
  guess: number,
): Scalar {
  if (!flows.some((flow) => flow > 0) || !flows.some((flow) => flow < 0) || guess <= -1) return NUM;
  scope.spend(flows.length * MAX_NEWTON_STEPS);
  return rateWhere((rate) => discounted(rate, flows, timeOf), guess);
}

/** Each flow, and the years from the first date to its own. */
function schedule(scope: Evaluation, amounts: ValueArray, dates: ValueArray): [number[], (at: number) => number] {
  const flows = scope
    .list(amounts)
    .map((value) => (typeof value === "string" ? failWith(VALUE) : orFail(number.read(value, scope))));
  const days = scope.list(dates).map((value) => orFail(date.read(value, scope)));
  const [first = 0] = days;
  if (flows.length !== days.length || days.some((day, at) => day < first && flows[at] !== 0)) failWith(NUM);
  return [flows, (at) => Math.max((days[at] as number) - first, 0) / 365];
}

/** Prices quoted in fractions: 1.02 in sixteenths is 1.125. */
function fractional(convert: (part: number, scale: number, parts: number) => number): FunctionDefinition {
  return define([number, natural], (amount, parts) =>
    parts === 0 ? DIV0 : Math.trunc(amount) + convert(amount % 1, 10 ** Math.ceil(Math.log10(parts)), parts),
  );
}

const orZero = optional(number, 0);
const timing = optional(refined(logical, Number), 0);

export const FINANCE: Functions = {
  FV: define([number, number, number, orZero, timing], futureValue),
  PV: define(
    [number, number, number, orZero, timing],
    (rate, periods, payment, future, early) =>
      -(future + payment * annuity(rate, periods, early)) / (1 + rate) ** periods,
  ),
  PMT: define([number, number, number, orZero, timing], paymentOf),
  IPMT: define([number, number, number, number, orZero, timing], interest),
  PPMT: define([number, number, number, number, orZero, timing], principal),
  CUMIPMT: cumulative(interest),
  CUMPRINC: cumulative(principal),
  ISPMT: define(
    [number, number, number, number],
    (rate, period, periods, present) => present * rate * (quotient(period, periods) - 1),
  ),
  NPER: define([number, number, number, orZero, timing], (rate, payment, present, future, early) => {
    const paid = payment * (1 + rate * early);
    return rate === 0
      ? -(present + future) / payment
      : Math.log((paid - future * rate) / (paid + present * rate)) / Math.log1p(rate);
  }),
  RATE: define(
    [positive, number, number, orZero, timing, optional(number, 0.1)],
    (periods, payment, present, future, early, guess) =>
      rateWhere((rate) => future - futureValue(rate, periods, payment, present, early), guess),
  ),
  NPV: define([here, number, many(operand)], (scope, rate, all) =>
    rate === -1 ? DIV0 : discounted(rate, numbersOf(scope, all), (at) => at + 1),
  ),
  IRR: define([here, arraySample, optional(number, 0.1)], (scope, flows, guess) =>
    rateOfReturn(scope, flows, (at) => at, guess),
  ),
  XNPV: define([here, number, matrix, matrix], (scope, rate, amounts, dates) =>
    discounted(rate, ...schedule(scope, amounts, dates)),
  ),
  XIRR: define([here, matrix, matrix, optional(number, 0.1)], (scope, amounts, dates, guess) =>
    rateOfReturn(scope, ...schedule(scope, amounts, dates), guess),
  ),
  MIRR: define([arraySample, number, number], (flows, borrowing, reinvesting) => {
    const worth = (rate: number, sign: number): number =>
      addUp(flows.map((flow, at) => Math.max(sign * flow, 0) / (1 + rate) ** at)) || failWith(DIV0);
    return (worth(reinvesting, 1) / worth(borrowing, -1)) ** (1 / (flows.length - 1)) * (1 + reinvesting) - 1;
  }),
  FVSCHEDULE: define([number, arraySample], (present, rates) =>
    rates.reduce((value, rate) => value * (1 + rate), present),
  ),
  EFFECT: define([positive, counting], (rate, times) => (1 + rate / times) ** times - 1),
  NOMINAL: define([positive, counting], (rate, times) => ((1 + rate) ** (1 / times) - 1) * times),
  RRI: define([positive, number, number], (periods, present, future) => (future / present) ** (1 / periods) - 1),
  PDURATION: define(
    [positive, positive, positive],
    (rate, present, future) => Math.log(future / present) / Math.log1p(rate),
  ),
  DOLLARDE: fractional((part, scale, parts) => (part * scale) / parts),
  DOLLARFR: fractional((part, scale, parts) => (part * parts) / scale),
};
