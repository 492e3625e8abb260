// Bonds whose first or last coupon period is not of the usual length.
import { addMonths, basis, date, dayOf, daysBetween, isMonthEnd } from "../core/calendar.js";
import type { Evaluation } from "../core/evaluation.js";
import { refuse } from "../core/limits.js";
import { failWith, NUM } from "../core/operands.js";
import { define, type FunctionDefinition, type Functions, here, notNegative, positive } from "../core/parameters.js";
import { rateWhere } from "./finance.js";
import { frequency, periodOf } from "./securities.js";

/** Each is in coupon periods: the whole of the last one, and its parts before and after the sale. */
interface LastPeriod {
  whole: number;
  gone: number;
  left: number;
}

function lastPeriod(
  scope: Evaluation,
  [paid, sold, matures]: [number, number, number],
  perYear: number,
  counted: number,
): LastPeriod {
  if (paid >= sold || sold >= matures) failWith(NUM);
  const [{ date1904 }, period] = [scope, { whole: 0, gone: 0, left: 0 }];
  const first = dayOf(paid, date1904);
  for (let [count, start] = [1, paid]; start < matures; count++) {
    const end = addMonths(first, (count * 12) / perYear, isMonthEnd(first), date1904);
    const share = (from: number, to: number): number => {
      const [a, b] = [Math.max(from, start), Math.min(to, end)];
      return a < b ? daysBetween(a, b, counted, date1904) / daysBetween(start, end, counted, date1904) : 0;
    };
    scope.spend(1);
    period.whole += share(paid, matures);
    period.gone += share(paid, sold);
    period.left += share(sold, matures);
    start = end;
  }
  return period;
}

/** `calculate` gets what is paid at maturity, the interest that the buyer owes, and the years between. */
function oddLast(calculate: (given: number, repaid: number, owed: number, term: number) => number): FunctionDefinition {
  return define(
    [here, date, date, date, notNegative, notNegative, positive, frequency, basis],
    (scope, sold, matures, paid, rate, given, redemption, perYear, counted) => {
      const { whole, gone, left } = lastPeriod(scope, [paid, sold, matures], perYear, counted);
      const coupon = (100 * rate) / perYear;
      return calculate(given, redemption + coupon * whole, coupon * gone, left / perYear);
    },
  );
}

/** `calculate` gets the price at any yield. */
function oddFirst(
  calculate: (given: number, priceAt: (earned: number) => number, rate: number) => number,
): FunctionDefinition {
  return define(
    [here, date, date, date, date, notNegative, notNegative, positive, frequency, basis],
    (scope, sold, matures, issued, firstPaid, rate, given, redemption, perYear, counted) => {
      if (issued >= sold || sold >= firstPaid || firstPaid >= matures) return NUM;
      const { count, days, next, previous } = periodOf(scope, sold, matures, perYear, counted);
      if (next !== firstPaid || issued < previous)
        refuse("the calculator has only a first coupon period that is short");
      const share = (from: number, to: number): number => daysBetween(from, to, counted, scope.date1904) / days;
      const coupon = (100 * rate) / perYear;
      const priceAt = (earned: number): number => {
        scope.spend(count);
        let price = -coupon * share(issued, sold);
        for (let at = 0; at < count; at++) {
          const payment = coupon * (at === 0 ? share(issued, firstPaid) : 1) + (at === count - 1 ? redemption : 0);
          price += payment / (1 + earned / perYear) ** (at + share(sold, firstPaid));
        }
        return price;
      };
      return calculate(given, priceAt, rate);
    },
  );
}

export const ODD_PERIODS: Functions = {
  ODDLPRICE: oddLast((earned, repaid, owed, term) => repaid / (1 + term * earned) - owed),
  ODDLYIELD: oddLast((price, repaid, owed, term) => (repaid / (price + owed) - 1) / term),
  ODDFPRICE: oddFirst((earned, priceAt) => priceAt(earned)),
  ODDFYIELD: oddFirst((price, priceAt, rate) => rateWhere((earned) => priceAt(earned) - price, rate)),
};
