import type { Evaluation } from "../core/evaluation.js";
import { DIV0, NA, NUM, type Scalar, type ValueArray } from "../core/operands.js";
import {
  counting,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  logical,
  matrix,
  natural,
  notNegative,
  number,
  optional,
  positive,
  where,
} from "../core/parameters.js";
import { numbersOf, pairedNumbers, sample } from "../core/samples.js";
import { factorial } from "./math.js";
import {
  betaTails,
  erf,
  erfc,
  gamma,
  gammaTails,
  logBeta,
  logGamma,
  normalBelow,
  normalQuantile,
  quantile,
  type Tails,
  threshold,
} from "./special.js";
import { addUp, mean, quotient, sampleDeviation, sampleVariance } from "./summaries.js";

const chance = where(number, (value) => value >= 0 && value <= 1);
const openChance = where(number, (value) => value > 0 && value < 1);
const someChance = where(chance, (value) => value > 0);
const uncertain = where(chance, (value) => value < 1);

/** `power * log(x)`, which is 0 where both are. */
const logPower = (x: number, power: number): number => (power === 0 ? 0 : power * Math.log(x));
const logChoose = (from: number, taken: number): number => -Math.log(from + 1) - logBeta(taken + 1, from - taken + 1);

const bell = (z: number): number => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
const normal = (x: number, centre: number, spread: number, isCumulative: boolean): number =>
  isCumulative ? normalBelow((x - centre) / spread) : bell((x - centre) / spread) / spread;

function gammaDistribution(x: number, shape: number, scale: number, isCumulative: boolean): number {
  if (isCumulative) return gammaTails(shape, x / scale)[0];
  return Math.exp(logPower(x / scale, shape - 1) - x / scale - logGamma(shape)) / scale;
}

function beta(x: number, a: number, b: number, isCumulative: boolean, low: number, high: number): Scalar {
  if (x < low || x > high || low === high) return NUM;
  const share = (x - low) / (high - low);
  if (isCumulative) return betaTails(share, a, b)[0];
  return Math.exp(logPower(share, a - 1) + logPower(1 - share, b - 1) - logBeta(a, b)) / (high - low);
}

const chiTails = (x: number, freedom: number): Tails => gammaTails(freedom / 2, x / 2);
const fTails = (x: number, a: number, b: number): Tails =>
  betaTails((a * x) / (a * x + b), a / 2, b / 2, b / (a * x + b));
/** Of Student's t lying within so far of 0, and further out. */
const tTails = (x: number, freedom: number): Tails => fTails(x * x, 1, freedom);
const tAbove = (x: number, freedom: number): number =>
  x < 0 ? 1 - tTails(x, freedom)[1] / 2 : tTails(x, freedom)[1] / 2;
const tBeyond = (outside: number, freedom: number): number => quantile((x) => tTails(x, freedom), 1 - outside, outside);

function binomial(wins: number, trials: number, each: number, isCumulative: boolean): number {
  if (isCumulative) return wins < 0 ? 0 : wins >= trials ? 1 : betaTails(each, wins + 1, trials - wins)[1];
  return Math.exp(logChoose(trials, wins) + logPower(each, wins) + logPower(1 - each, trials - wins));
}

function negativeBinomial(losses: number, wins: number, each: number, isCumulative: boolean): number {
  return isCumulative
    ? betaTails(each, wins, losses + 1)[0]
    : each * binomial(wins - 1, losses + wins - 1, each, false);
}

function hypergeometric(
  scope: Evaluation,
  wins: number,
  drawn: number,
  winners: number,
  all: number,
  isCumulative: boolean,
): Scalar {
  const fewest = Math.max(0, drawn - all + winners);
  if (drawn > all || winners > all || wins > Math.min(drawn, winners) || wins < fewest) return NUM;
  scope.spend(wins * 10);
  let total = 0;
  for (let count = isCumulative ? fewest : wins; count <= wins; count++) {
    total += Math.exp(logChoose(winners, count) + logChoose(all - winners, drawn - count) - logChoose(all, drawn));
  }
  return total;
}

const [PAIRED, EQUAL_VARIANCE, UNEQUAL_VARIANCE] = [1, 2, 3];

function tTest(scope: Evaluation, a: ValueArray, b: ValueArray, tails: number, type: number): Scalar {
  const outside = (difference: number, variance: number, freedom: number): number =>
    tails * tAbove(Math.abs(quotient(difference, Math.sqrt(variance))), freedom);
  if (type === PAIRED) {
    const [xs, ys] = pairedNumbers(scope, a, b);
    const gaps = xs.map((x, at) => x - (ys[at] as number));
    return outside(mean(gaps), sampleVariance(gaps) / gaps.length, gaps.length - 1);
  }
  const [xs, ys] = [numbersOf(scope, [a]), numbersOf(scope, [b])];
  const [m, n, u, v] = [xs.length, ys.length, sampleVariance(xs), sampleVariance(ys)];
  if (type === EQUAL_VARIANCE)
    return outside(mean(xs) - mean(ys), (((m - 1) * u + (n - 1) * v) / (m + n - 2)) * (1 / m + 1 / n), m + n - 2);
  return outside(
    mean(xs) - mean(ys),
    u / m + v / n,
    (u / m + v / n) ** 2 / ((u / m) ** 2 / (m - 1) + (v / n) ** 2 / (n - 1)),
  );
}

function chiTest(scope: Evaluation, actual: ValueArray, expected: ValueArray): Scalar {
  const [seen, due] = pairedNumbers(scope, actual, expected);
  const { rows, columns, size } = actual;
  const freedom = rows > 1 && columns > 1 ? (rows - 1) * (columns - 1) : size - 1;
  return freedom < 1
    ? NA
    : chiTails(addUp(due.map((each, at) => quotient(((seen[at] as number) - each) ** 2, each))), freedom)[1];
}

const sides = where(integer, (count) => count === 1 || count === 2);
const errorFunction: FunctionDefinition = define([number, optional(number)], (from, to) =>
  to === undefined ? erf(from) : erf(to) - erf(from),
);

export const DISTRIBUTIONS: Functions = {
  GAMMA: define([where(number, (x) => x > 0 || !Number.isInteger(x))], (x) =>
    Number.isInteger(x) ? factorial(x - 1) : gamma(x),
  ),
  "GAMMALN.PRECISE": define([positive], logGamma),
  ERF: errorFunction,
  "ERF.PRECISE": define([number], erf),
  "ERFC.PRECISE": define([number], erfc),
  FISHER: define([number], Math.atanh),
  FISHERINV: define([number], Math.tanh),
  PHI: define([number], bell),
  GAUSS: define([number], (z) => erf(z / Math.SQRT2) / 2),

  "NORM.DIST": define([number, number, positive, logical], normal),
  "NORM.S.DIST": define([number, logical], (z, isCumulative) => normal(z, 0, 1, isCumulative)),
  NORMSDIST: define([number], normalBelow),
  "NORM.INV": define(
    [openChance, number, positive],
    (below, centre, spread) => centre + spread * normalQuantile(below),
  ),
  "NORM.S.INV": define([openChance], normalQuantile),
  "LOGNORM.DIST": define(
    [positive, number, positive, logical],
    (x, centre, spread, isCumulative) => normal(Math.log(x), centre, spread, isCumulative) / (isCumulative ? 1 : x),
  ),
  LOGNORMDIST: define([positive, number, positive], (x, centre, spread) => normal(Math.log(x), centre, spread, true)),
  "LOGNORM.INV": define([openChance, number, positive], (below, centre, spread) =>
    Math.exp(centre + spread * normalQuantile(below)),
  ),

  "GAMMA.DIST": define([notNegative, positive, positive, logical], gammaDistribution),
  "GAMMA.INV": define(
    [uncertain, positive, positive],
    (below, shape, scale) => scale * quantile((x) => gammaTails(shape, x), below),
  ),
  "EXPON.DIST": define([notNegative, positive, logical], (x, rate, isCumulative) =>
    isCumulative ? -Math.expm1(-rate * x) : rate * Math.exp(-rate * x),
  ),
  "WEIBULL.DIST": define([notNegative, positive, positive, logical], (x, shape, scale, isCumulative) => {
    const exponent = -((x / scale) ** shape);
    return isCumulative ? -Math.expm1(exponent) : (shape / scale) * (x / scale) ** (shape - 1) * Math.exp(exponent);
  }),
  "BETA.DIST": define([number, positive, positive, logical, optional(number, 0), optional(number, 1)], beta),
  BETADIST: define([number, positive, positive, optional(number, 0), optional(number, 1)], (x, a, b, low, high) =>
    beta(x, a, b, true, low, high),
  ),
  "BETA.INV": define(
    [someChance, positive, positive, optional(number, 0), optional(number, 1)],
    (below, a, b, low, high) => (low >= high ? NUM : low + (high - low) * quantile((x) => betaTails(x, a, b), below)),
  ),

  "CHISQ.DIST": define([notNegative, counting, logical], (x, freedom, isCumulative) =>
    gammaDistribution(x, freedom / 2, 2, isCumulative),
  ),
  "CHISQ.DIST.RT": define([notNegative, counting], (x, freedom) => chiTails(x, freedom)[1]),
  "CHISQ.INV": define([uncertain, counting], (below, freedom) => quantile((x) => chiTails(x, freedom), below)),
  "CHISQ.INV.RT": define([someChance, counting], (above, freedom) =>
    quantile((x) => chiTails(x, freedom), 1 - above, above),
  ),
  "F.DIST": define([notNegative, counting, counting, logical], (x, a, b, isCumulative) =>
    isCumulative
      ? fTails(x, a, b)[0]
      : Math.exp(
          (a / 2) * Math.log(a / b) +
            logPower(x, a / 2 - 1) -
            ((a + b) / 2) * Math.log1p((a * x) / b) -
            logBeta(a / 2, b / 2),
        ),
  ),
  "F.DIST.RT": define([notNegative, counting, counting], (x, a, b) => fTails(x, a, b)[1]),
  "F.INV": define([uncertain, counting, counting], (below, a, b) => quantile((x) => fTails(x, a, b), below)),
  "F.INV.RT": define([someChance, counting, counting], (above, a, b) =>
    quantile((x) => fTails(x, a, b), 1 - above, above),
  ),
  "T.DIST": define([number, counting, logical], (x, freedom, isCumulative) =>
    isCumulative
      ? tAbove(-x, freedom)
      : Math.exp(-((freedom + 1) / 2) * Math.log1p((x * x) / freedom) - logBeta(0.5, freedom / 2)) / Math.sqrt(freedom),
  ),
  "T.DIST.RT": define([number, counting], tAbove),
  "T.DIST.2T": define([notNegative, counting], (x, freedom) => tTails(x, freedom)[1]),
  TDIST: define([notNegative, counting, sides], (x, freedom, tails) => tails * tAbove(x, freedom)),
  "T.INV": define(
    [openChance, counting],
    (below, freedom) => Math.sign(below - 0.5) * tBeyond(2 * Math.min(below, 1 - below), freedom),
  ),
  "T.INV.2T": define([someChance, counting], tBeyond),

  "BINOM.DIST": define([natural, natural, chance, logical], (wins, trials, each, isCumulative) =>
    wins > trials ? NUM : binomial(wins, trials, each, isCumulative),
  ),
  "BINOM.DIST.RANGE": define([natural, chance, natural, optional(natural)], (trials, each, fewest, most = fewest) =>
    most > trials || most < fewest
      ? NUM
      : binomial(most, trials, each, true) - binomial(fewest - 1, trials, each, true),
  ),
  "BINOM.INV": define([natural, openChance, openChance], (trials, each, below) =>
    Math.round(threshold((wins) => binomial(Math.floor(wins), trials, each, true) >= below * (1 - 1e-13))),
  ),
  "NEGBINOM.DIST": define([natural, counting, openChance, logical], negativeBinomial),
  NEGBINOMDIST: define([natural, counting, openChance], (losses, wins, each) =>
    negativeBinomial(losses, wins, each, false),
  ),
  "HYPGEOM.DIST": define([here, natural, natural, natural, natural, logical], hypergeometric),
  HYPGEOMDIST: define([here, natural, natural, natural, natural], (scope, wins, drawn, winners, all) =>
    hypergeometric(scope, wins, drawn, winners, all, false),
  ),
  "POISSON.DIST": define([natural, notNegative, logical], (count, rate, isCumulative) =>
    isCumulative ? gammaTails(count + 1, rate)[1] : gammaDistribution(rate, count + 1, 1, false),
  ),

  "CONFIDENCE.NORM": define(
    [openChance, positive, counting],
    (risk, spread, size) => (-normalQuantile(risk / 2) * spread) / Math.sqrt(size),
  ),
  "CONFIDENCE.T": define([openChance, positive, counting], (risk, spread, size) =>
    size === 1 ? DIV0 : (tBeyond(risk, size - 1) * spread) / Math.sqrt(size),
  ),
  "Z.TEST": define([sample, number, optional(positive)], (numbers, centre, spread) =>
    numbers.length === 0
      ? NA
      : normalBelow(quotient(centre - mean(numbers), (spread ?? sampleDeviation(numbers)) / Math.sqrt(numbers.length))),
  ),
  "T.TEST": define([here, matrix, matrix, sides, where(counting, (type) => type <= UNEQUAL_VARIANCE)], tTest),
  "F.TEST": define(
    [sample, sample],
    (xs, ys) => 2 * Math.min(...fTails(quotient(sampleVariance(xs), sampleVariance(ys)), xs.length - 1, ys.length - 1)),
  ),
  "CHISQ.TEST": define([here, matrix, matrix], chiTest),
};
