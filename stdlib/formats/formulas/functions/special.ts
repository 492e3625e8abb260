import { failWith, NUM } from "../core/operands.js";

// The special functions behind the distributions.

const TINY = 1e-300;
/** The series need about ten times the root of their parameter, so this serves parameters up to ten billion. */
const MAX_TERMS = 1_000_000;
/** Stirling's series is exact to a double from here. */
const STIRLING_FROM = 15;
/** B(2n) / (2n (2n - 1)), for the Bernoulli numbers B. */
const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360_360];
/** Enough halvings to find any double. */
const MAX_HALVINGS = 1200;

export function logGamma(given: number): number {
  if (given === 1 || given === 2) return 0;
  let [x, product] = [given, 1];
  for (; x < STIRLING_FROM; x++) product *= x;
  const series = STIRLING.reduceRight((total, factor) => total / (x * x) + factor, 0) / x;
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series - Math.log(product);
}

export function gamma(x: number): number {
  return x > 0 ? Math.exp(logGamma(x)) : Math.PI / (Math.sin(Math.PI * x) * gamma(1 - x));
}

export function logBeta(a: number, b: number): number {
  return logGamma(a) + logGamma(b) - logGamma(a + b);
}

/** first + a1 / (b1 + a2 / (b2 + …)), by Lentz's method. */
function continuedFraction(first: number, term: (n: number) => [a: number, b: number]): number {
  let value = first || TINY;
  let [up, down] = [value, 0];
  for (let n = 1; n < MAX_TERMS; n++) {
    const [a, b] = term(n);
    down = 1 / (b + a * down || TINY);
    up = b + a / up || TINY;
    value *= up * down;
    if (!(Math.abs(up * down - 1) > Number.EPSILON)) return value;
  }
  return failWith(NUM);
}

/** The chances of being below a value and above it. Each is accurate even where the other is nearly 1. */
export type Tails = [below: number, above: number];

/** The regularised incomplete gamma function. */
export function gammaTails(shape: number, x: number): Tails {
  if (x <= 0 || x === Number.POSITIVE_INFINITY) return x <= 0 ? [0, 1] : [1, 0];
  const scale = Math.exp(shape * Math.log(x) - x - logGamma(shape));
  if (x >= shape + 1) {
    const above = scale / continuedFraction(x + 1 - shape, (n) => [n * (shape - n), x + 2 * n + 1 - shape]);
    return [1 - above, above];
  }
  let total = 0;
  for (let [n, term] = [1, 1 / shape]; term > (total * Number.EPSILON) / 4; term *= x / (shape + n++)) {
    total += n < MAX_TERMS ? term : failWith(NUM);
  }
  return [scale * total, 1 - scale * total];
}

/** The regularised incomplete beta function. `rest` is 1 - x, where the caller knows it better. */
export function betaTails(x: number, a: number, b: number, rest = 1 - x): Tails {
  if (x <= 0 || rest <= 0) return x <= 0 ? [0, 1] : [1, 0];
  const lower = (z: number, other: number, p: number, q: number): number => {
    const fraction = continuedFraction(1, (n) => {
      const m = Math.floor(n / 2);
      return [((n % 2 ? -(p + m) * (p + q + m) : m * (q - m)) * z) / ((p + n - 1) * (p + n)), 1];
    });
    return Math.exp(p * Math.log(z) + q * Math.log(other) - logBeta(p, q)) / p / fraction;
  };
  const isLow = x < (a + 1) / (a + b + 2);
  const tail = isLow ? lower(x, rest, a, b) : lower(rest, x, b, a);
  return isLow ? [tail, 1 - tail] : [1 - tail, tail];
}

export const erf = (x: number): number => Math.sign(x) * gammaTails(0.5, x * x)[0];
export const erfc = (x: number): number => (x < 0 ? 1 + erf(-x) : gammaTails(0.5, x * x)[1]);
export const normalBelow = (z: number): number => erfc(-z / Math.SQRT2) / 2;

/** The least value from 0 at which a test, false at first, has become true. */
export function threshold(isPast: (x: number) => boolean): number {
  let [low, high] = [0, 1];
  if (isPast(0)) return 0;
  while (!isPast(high)) [low, high] = [high, Number.isFinite(2 * high) ? 2 * high : failWith(NUM)];
  for (let step = 0; step < MAX_HALVINGS && high - low > high * Number.EPSILON; step++) {
    const middle = (low + high) / 2;
    if (isPast(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** The value from 0 that has these chances below and above it. The smaller one is the more exact. */
export function quantile(tails: (x: number) => Tails, below: number, above = 1 - below): number {
  return threshold((x) => (below < above ? tails(x)[0] >= below : tails(x)[1] <= above));
}

export function normalQuantile(chance: number): number {
  return Math.sign(chance - 0.5) * threshold((z) => normalBelow(-z) <= Math.min(chance, 1 - chance));
}
