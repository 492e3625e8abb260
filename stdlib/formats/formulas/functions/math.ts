import { round } from "numfmt";
import { snapped, toDigits } from "../core/coerce.js";
import { DIV0, failWith, NUM, type Scalar, VALUE } from "../core/operands.js";
import { power } from "../core/operators.js";
import {
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  many,
  natural,
  notNegative,
  number,
  operand,
  optional,
  positive,
  strictNumber,
  trailing,
  where,
} from "../core/parameters.js";
import { numbersOf, sample } from "../core/samples.js";

/** No number has more decimal places, or more digits before its point. */
const MAX_PLACES = 330;
/** Beyond this, Excel gives `#NUM!` for a sine and its kin. */
const MAX_ANGLE = 2 ** 27;
/** 171! is too large for a number. */
const MAX_FACTORIAL = 170;

/** Moves the decimal point without the error that multiplying would add. */
function shifted(value: number, places: number): number {
  const [digits, exponent] = value.toExponential(14).split("e");
  return Number(`${digits}e${Number(exponent) + places}`);
}

/** Rounds a number's size, as its 15 digits spell it. */
function roundSize(value: number, given: number, toWhole: (size: number) => number): number {
  const places = Math.max(-MAX_PLACES, Math.min(given, MAX_PLACES));
  const scaled = shifted(Math.abs(value), places);
  return scaled >= 1e15 ? value : Math.sign(value) * shifted(toWhole(scaled), -places);
}

export function rounded(value: number, places: number): number {
  if (places >= 0 && Number.isInteger(value)) return value;
  return round(value, Math.max(-MAX_PLACES, Math.min(places, MAX_PLACES)));
}

function toMultiple(value: number, step: number, toWhole: (count: number) => number): number {
  const multiple = value === 0 || step === 0 ? 0 : toWhole(toDigits(value / step)) * step;
  // A multiple of 0.1 is a short decimal too. One of a quarter of an hour is not.
  return toDigits(step) === step ? toDigits(multiple) : multiple;
}

function mod(value: number, divisor: number): Scalar {
  if (divisor === 0) return DIV0;
  const left = value % divisor;
  return left !== 0 && left < 0 !== divisor < 0 ? left + divisor : left;
}

export function factorial(count: number): number {
  let product = count > MAX_FACTORIAL ? Number.POSITIVE_INFINITY : 1;
  for (let factor = 2; factor <= count && Number.isFinite(product); factor++) product *= factor;
  return product;
}

function combinations(from: number, taken: number): number {
  if (taken < 0 || taken > from) return 0;
  let count = 1;
  for (let at = 1; at <= Math.min(taken, from - taken) && Number.isFinite(count); at++)
    count = (count * (from - at + 1)) / at;
  return Math.round(count);
}

/** The product of so many factors, each `step` less than the last. */
function falling(first: number, count: number, step: number): number {
  let product = 1;
  for (let at = 0; at < count && Number.isFinite(product); at++) product *= first - at * step;
  return product;
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

function ofWholeNumbers(calculate: (numbers: number[]) => number): FunctionDefinition {
  return define([here, many({ ...operand, takes: "array" })], (scope, all) =>
    calculate(numbersOf(scope, all).map((each) => (each < 0 || each >= 2 ** 53 ? failWith(NUM) : Math.trunc(each)))),
  );
}

const of = (calculate: (value: number) => Scalar, parameter = number): FunctionDefinition =>
  define([parameter], calculate);
const angle = where(number, (value) => Math.abs(value) < MAX_ANGLE);
const over = (divisor: number): Scalar => (divisor === 0 ? DIV0 : 1 / divisor);
const awayFromZero = (value: number, size: number): number => (value < 0 ? -size : size);

function toSignificance(toWhole: (count: number) => number, withMode: (count: number) => number): FunctionDefinition {
  return define([number, optional(number, 1), optional(number, 0)], (value, step, mode) =>
    toMultiple(value, Math.abs(step), value < 0 && mode !== 0 ? withMode : toWhole),
  );
}

const preciseCeiling = define([number, optional(number, 1)], (value, step) =>
  toMultiple(value, Math.abs(step), Math.ceil),
);

export const MATH: Functions = {
  ABS: of(Math.abs),
  SIGN: of(Math.sign),
  SQRT: of(Math.sqrt),
  SQRTPI: of((value) => Math.sqrt(value * Math.PI), strictNumber),
  EXP: of(Math.exp),
  LN: of(Math.log),
  LOG10: of(Math.log10),
  LOG: define([positive, trailing(positive, 10)], (value, base) => {
    if (base === 1) return DIV0;
    return base === 10 ? Math.log10(value) : base === 2 ? Math.log2(value) : Math.log(value) / Math.log(base);
  }),
  POWER: define([number, number], power),
  MOD: define([number, number], mod),
  QUOTIENT: define([strictNumber, strictNumber], (a, b) => (b === 0 ? DIV0 : Math.trunc(a / b))),
  PI: define([], () => Math.PI),
  RAND: define([here], (scope) => {
    scope.usesRow = true;
    return Math.random();
  }),
  RANDBETWEEN: define([here, strictNumber, strictNumber], (scope, low, high) => {
    scope.usesRow = true;
    return low > high ? NUM : Math.ceil(low) + Math.floor(Math.random() * (Math.floor(high) - Math.ceil(low) + 1));
  }),

  INT: of((value) => Math.floor(snapped(value))),
  ROUND: define([number, integer], rounded),
  ROUNDUP: define([number, integer], (value, places) => roundSize(value, places, Math.ceil)),
  ROUNDDOWN: define([number, integer], (value, places) => roundSize(value, places, Math.floor)),
  TRUNC: define([number, optional(integer, 0)], (value, places) => roundSize(value, places, Math.floor)),
  MROUND: define([strictNumber, strictNumber], (value, step) =>
    value * step < 0 ? NUM : toMultiple(value, step, Math.round),
  ),
  EVEN: of((value) => awayFromZero(value, Math.ceil(toDigits(Math.abs(value)) / 2) * 2)),
  ODD: of((value) => awayFromZero(value, Math.ceil((toDigits(Math.abs(value)) + 1) / 2) * 2 - 1)),
  CEILING: define([number, number], (value, step) =>
    value > 0 && step < 0 ? NUM : toMultiple(value, step, Math.ceil),
  ),
  FLOOR: define([number, number], (value, step) => {
    if (step === 0 && value !== 0) return DIV0;
    return value > 0 && step < 0 ? NUM : toMultiple(value, step, Math.floor);
  }),
  "CEILING.MATH": toSignificance(Math.ceil, Math.floor),
  "FLOOR.MATH": toSignificance(Math.floor, Math.ceil),
  "CEILING.PRECISE": preciseCeiling,
  "ISO.CEILING": preciseCeiling,
  "FLOOR.PRECISE": define([number, optional(number, 1)], (value, step) =>
    toMultiple(value, Math.abs(step), Math.floor),
  ),

  FACT: of(factorial, natural),
  FACTDOUBLE: of((count) => falling(count, Math.floor(count / 2), 2), natural),
  COMBIN: define([natural, natural], (from, taken) => (taken > from ? NUM : combinations(from, taken))),
  COMBINA: define([natural, natural], (from, taken) => {
    if (taken === 0) return 1;
    return from === 0 ? NUM : combinations(from + taken - 1, taken);
  }),
  PERMUT: define([natural, natural], (from, taken) => (taken > from ? NUM : falling(from, taken, 1))),
  PERMUTATIONA: define([natural, natural], (from, taken) => from ** taken),
  GCD: ofWholeNumbers((numbers) => numbers.reduce(gcd, 0)),
  LCM: ofWholeNumbers((numbers) =>
    numbers.reduce((a, b) => (a >= 2 ** 53 ? failWith(NUM) : a === 0 || b === 0 ? 0 : (a / gcd(a, b)) * b), 1),
  ),
  MULTINOMIAL: ofWholeNumbers((numbers) => {
    let sum = 0;
    return numbers.reduce((product, each) => {
      sum += each;
      return product * combinations(sum, each);
    }, 1);
  }),
  SERIESSUM: define([strictNumber, strictNumber, strictNumber, sample], (x, first, step, factors) =>
    factors.length === 0 ? VALUE : factors.reduce((sum, factor, at) => sum + factor * x ** (first + at * step), 0),
  ),

  DEGREES: of((radians) => (radians * 180) / Math.PI),
  RADIANS: of((degrees) => (degrees * Math.PI) / 180),
  SIN: of(Math.sin, angle),
  COS: of(Math.cos, angle),
  TAN: of(Math.tan, angle),
  COT: of((value) => over(Math.tan(value)), angle),
  SEC: of((value) => over(Math.cos(value)), angle),
  CSC: of((value) => over(Math.sin(value)), angle),
  SINH: of(Math.sinh),
  COSH: of(Math.cosh),
  TANH: of(Math.tanh),
  COTH: of((value) => over(Math.tanh(value))),
  SECH: of((value) => over(Math.cosh(value))),
  CSCH: of((value) => over(Math.sinh(value))),
  ASIN: of(Math.asin),
  ACOS: of(Math.acos),
  ATAN: of(Math.atan),
  ACOT: of((value) => Math.PI / 2 - Math.atan(value)),
  ATAN2: define([number, number], (x, y) => (x === 0 && y === 0 ? DIV0 : Math.atan2(y, x))),
  ASINH: of(Math.asinh),
  ACOSH: of(Math.acosh, notNegative),
  ATANH: of(Math.atanh),
  ACOTH: of((value) => Math.atanh(1 / value)),
};
