import { basis, date, yearFraction } from "../core/calendar.js";
import { NUM, type Scalar } from "../core/operands.js";
import {
  counting,
  define,
  type Functions,
  here,
  logical,
  natural,
  notNegative,
  number,
  optional,
  positive,
  where,
} from "../core/parameters.js";
import { rounded } from "./math.js";
import { quotient } from "./summaries.js";

/** No asset is written off over more periods, and each is a step. */
const MAX_PERIODS = 100_000;

function fixedDeclining(cost: number, salvage: number, life: number, period: number, months: number): Scalar {
  if (period > life + Number(months < 12) || cost === 0) return cost === 0 ? 0 : NUM;
  const rate = rounded(1 - (salvage / cost) ** (1 / life), 3);
  const first = (cost * rate * months) / 12;
  if (period < 2) return first;
  const charge = (cost - first) * (1 - rate) ** (Math.trunc(period) - 2) * rate;
  return Math.trunc(period) > life ? (charge * (12 - months)) / 12 : charge;
}

function doubleDeclining(cost: number, salvage: number, life: number, period: number, factor: number): number {
  const rate = Math.min(factor / life, 1);
  const left = cost * (1 - rate) ** Math.max(period - 1, 0);
  return Math.max(Math.min(left * rate, left - salvage), 0);
}

function variableDeclining(
  cost: number,
  salvage: number,
  life: number,
  start: number,
  end: number,
  factor: number,
  neverSwitches: boolean,
): Scalar {
  if (start > end || end > life || life > MAX_PERIODS || salvage > cost) return NUM;
  let [total, left] = [0, cost - salvage];
  for (let period = 0; period < end; period++) {
    const declining = doubleDeclining(cost, salvage, life, period + 1, factor);
    const charge = neverSwitches ? declining : Math.max(Math.min(declining, left), left / (life - period));
    total += charge * Math.max(Math.min(end, period + 1) - Math.max(start, period), 0);
    left -= charge;
  }
  return total;
}

export const DEPRECIATION: Functions = {
  SLN: define([number, number, number], (cost, salvage, life) => quotient(cost - salvage, life)),
  SYD: define([number, notNegative, positive, positive], (cost, salvage, life, period) =>
    period > life ? NUM : ((cost - salvage) * (life - period + 1) * 2) / (life * (life + 1)),
  ),
  DB: define(
    [
      notNegative,
      notNegative,
      positive,
      positive,
      optional(
        where(counting, (months) => months <= 12),
        12,
      ),
    ],
    fixedDeclining,
  ),
  DDB: define(
    [notNegative, notNegative, positive, positive, optional(positive, 2)],
    (cost, salvage, life, period, factor) =>
      period > life ? NUM : doubleDeclining(cost, salvage, life, period, factor),
  ),
  VDB: define(
    [notNegative, notNegative, positive, notNegative, notNegative, optional(notNegative, 2), optional(logical, false)],
    variableDeclining,
  ),
  AMORLINC: define(
    [here, positive, date, date, notNegative, natural, positive, basis],
    ({ date1904 }, cost, bought, firstEnd, salvage, period, rate, counted) => {
      if (bought > firstEnd || salvage > cost || counted === 2) return NUM;
      const first = cost * rate * (yearFraction(bought, firstEnd, counted, date1904) || 1);
      return Math.max(
        period === 0
          ? Math.min(first, cost - salvage)
          : Math.min(cost * rate, cost - salvage - first - (period - 1) * cost * rate),
        0,
      );
    },
  ),
};
