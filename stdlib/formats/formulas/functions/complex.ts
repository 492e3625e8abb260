import { generalNumberText } from "../core/coerce.js";
import { DIV0, failWith, NUM, orFail, type Scalar, VALUE } from "../core/operands.js";
import {
  arrayOperand,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  many,
  optional,
  single,
  strictNumber,
  text,
} from "../core/parameters.js";
import { eachValue } from "../core/samples.js";

type Complex = readonly [real: number, imaginary: number];

/** `unit` is the letter that it was spelt with, if any. */
interface Spelt {
  value: Complex;
  unit: string | undefined;
}

const UNSIGNED = String.raw`(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?`;
const FORM = new RegExp(`^(?:([-+]?${UNSIGNED})(?=[-+]|$))?(?:([-+]?)(${UNSIGNED})?([ij]))?$`);

function parse(given: Scalar): Spelt {
  if (typeof orFail(given) === "boolean") failWith(VALUE);
  const [, real = 0, sign, size = 1, unit] = FORM.exec(String(given ?? 0)) ?? failWith(NUM);
  return { value: [Number(real), unit ? Number(`${sign}${size}`) : 0], unit };
}

function spell([real, imaginary]: Complex, unit = "i"): Scalar {
  if (!Number.isFinite(real + imaginary)) return NUM;
  if (imaginary === 0) return generalNumberText(real);
  const size = generalNumberText(Math.abs(imaginary));
  return `${real === 0 ? "" : generalNumberText(real)}${imaginary < 0 ? "-" : real === 0 ? "" : "+"}${size === "1" ? "" : size}${unit}`;
}

const times = ([a, b]: Complex, [c, d]: Complex): Complex => [a * c - b * d, a * d + b * c];
const over = ([a, b]: Complex, [c, d]: Complex): Complex => [
  (a * c + b * d) / (c * c + d * d),
  (b * c - a * d) / (c * c + d * d),
];
const polar = (size: number, angle: number): Complex => [size * Math.cos(angle), size * Math.sin(angle)];
const raised = ([a, b]: Complex, power: number): Complex => polar(Math.hypot(a, b) ** power, Math.atan2(b, a) * power);
const log = ([a, b]: Complex, scale = 1): Complex => [Math.log(Math.hypot(a, b)) * scale, Math.atan2(b, a) * scale];
const sin = ([a, b]: Complex): Complex => [Math.sin(a) * Math.cosh(b), Math.cos(a) * Math.sinh(b)];
const cos = ([a, b]: Complex): Complex => [Math.cos(a) * Math.cosh(b), -Math.sin(a) * Math.sinh(b)];
const sinh = ([a, b]: Complex): Complex => [Math.sinh(a) * Math.cos(b), Math.cosh(a) * Math.sin(b)];
const cosh = ([a, b]: Complex): Complex => [Math.cosh(a) * Math.cos(b), Math.sinh(a) * Math.sin(b)];
const ONE: Complex = [1, 0];

function combined(all: readonly Spelt[], calculate: (a: Complex, b: Complex) => Complex): Scalar {
  const units = new Set(all.flatMap(({ unit }) => unit ?? []));
  return units.size > 1
    ? VALUE
    : spell(all.length > 0 ? all.map(({ value }) => value).reduce(calculate) : [0, 0], [...units][0]);
}

const complex = single(parse);
const of = (calculate: (value: Complex) => Complex): FunctionDefinition =>
  define([complex], ({ value, unit }) => spell(calculate(value), unit));
const ofAll = (calculate: (a: Complex, b: Complex) => Complex): FunctionDefinition =>
  define([here, many(arrayOperand)], (scope, given) => {
    const all: Spelt[] = [];
    eachValue(scope, given, (value) => value === null || all.push(parse(value)));
    return combined(all, calculate);
  });

export const COMPLEX: Functions = {
  COMPLEX: define([strictNumber, strictNumber, optional(text, "i")], (real, imaginary, unit) =>
    /^[ij]?$/.test(unit) ? spell([real, imaginary], unit || "i") : VALUE,
  ),
  IMREAL: define([complex], ({ value }) => value[0]),
  IMAGINARY: define([complex], ({ value }) => value[1]),
  IMABS: define([complex], ({ value }) => Math.hypot(...value)),
  IMARGUMENT: define([complex], ({ value: [a, b] }) => (a === 0 && b === 0 ? DIV0 : Math.atan2(b, a))),
  IMCONJUGATE: of(([a, b]) => [a, -b]),
  IMSUM: ofAll(([a, b], [c, d]) => [a + c, b + d]),
  IMPRODUCT: ofAll(times),
  IMSUB: define([complex, complex], (...both) => combined(both, ([a, b], [c, d]) => [a - c, b - d])),
  IMDIV: define([complex, complex], (...both) => combined(both, over)),
  IMPOWER: define([complex, strictNumber], ({ value, unit }, power) => spell(raised(value, power), unit)),
  IMSQRT: of((value) => raised(value, 0.5)),
  IMEXP: of(([a, b]) => polar(Math.exp(a), b)),
  IMLN: of((value) => log(value)),
  IMLOG10: of((value) => log(value, Math.LOG10E)),
  IMLOG2: of((value) => log(value, Math.LOG2E)),
  IMSIN: of(sin),
  IMCOS: of(cos),
  IMTAN: of((value) => over(sin(value), cos(value))),
  IMCOT: of((value) => over(cos(value), sin(value))),
  IMSEC: of((value) => over(ONE, cos(value))),
  IMCSC: of((value) => over(ONE, sin(value))),
  IMSINH: of(sinh),
  IMCOSH: of(cosh),
  IMSECH: of((value) => over(ONE, cosh(value))),
  IMCSCH: of((value) => over(ONE, sinh(value))),
};
