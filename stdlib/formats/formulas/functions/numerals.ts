import { failWith, NUM, type Scalar, VALUE } from "../core/operands.js";
import {
  define,
  type FunctionDefinition,
  type Functions,
  integer,
  natural,
  number,
  optional,
  refined,
  scalar,
  strictNumber,
  text,
  where,
} from "../core/parameters.js";

const RADIXES = { BIN: 2, OCT: 8, DEC: 10, HEX: 16 };
/** Binary, octal and hexadecimal numbers have this many digits, and a negative one is its complement. */
const WIDTH = 10;
const [MAX_BITS, MAX_SHIFT, MAX_DIGITS] = [2 ** 48, 53, 255];

function valueOfDigits(digits: string, radix: number): number {
  return [...digits].reduce(
    (value, digit) => value * radix + (Number.parseInt(digit, 36) < radix ? Number.parseInt(digit, 36) : failWith(NUM)),
    0,
  );
}

function conversion(from: number, to: number): FunctionDefinition {
  const given =
    from === RADIXES.DEC
      ? refined(strictNumber, Math.trunc)
      : refined(text, (digits) => {
          const value = digits.length > WIDTH ? failWith(NUM) : valueOfDigits(digits, from);
          return value >= from ** WIDTH / 2 ? value - from ** WIDTH : value;
        });
  if (to === RADIXES.DEC) return define([given], (value) => value);
  return define([given, optional(where(integer, (places) => places >= 1 && places <= WIDTH))], (value, places) => {
    if (value >= to ** WIDTH / 2 || value < -(to ** WIDTH) / 2) return NUM;
    const digits = (value < 0 ? value + to ** WIDTH : value).toString(to).toUpperCase();
    return value >= 0 && digits.length > (places ?? WIDTH) ? NUM : digits.padStart(places ?? 0, "0");
  });
}

const CONVERSIONS = Object.entries(RADIXES).flatMap(([from, a]) =>
  Object.entries(RADIXES).flatMap(([to, b]) => (a === b ? [] : [[`${from}2${to}`, conversion(a, b)] as const])),
);

const LETTERS = "MDCLXVI";
const WORTH = [1000, 500, 100, 50, 10, 5, 1];

/** Each step of `brevity` lets a smaller letter be taken away from a larger: 499 goes from CDXCIX to ID. */
function roman(given: number, brevity: number): string {
  const forms = WORTH.flatMap((worth, at): Array<[number, string]> => {
    const nearest = at + 2 - (at % 2);
    const pairs = WORTH.slice(nearest, nearest + brevity + 1).map((less, step): [number, string] => [
      worth - less,
      `${LETTERS[nearest + step]}${LETTERS[at]}`,
    ]);
    return [[worth, LETTERS[at] as string], ...pairs];
  }).sort((a, b) => b[0] - a[0]);
  let [left, spelt] = [given, ""];
  for (const [worth, letters] of forms) for (; left >= worth; left -= worth) spelt += letters;
  return spelt;
}

function arabic(given: string): Scalar {
  const [, minus, letters] = /^(-?)([MDCLXVI]*)$/.exec(given.trim().toUpperCase()) ?? [];
  if (letters === undefined || letters.length > MAX_DIGITS) return VALUE;
  let [total, largest] = [0, 0];
  for (const letter of [...letters].reverse()) {
    const worth = WORTH[LETTERS.indexOf(letter)] as number;
    total += worth < largest ? -worth : worth;
    largest = Math.max(largest, worth);
  }
  return minus ? -total : total;
}

const radix = where(integer, (value) => value >= 2 && value <= 36);
const bits = where(number, (value) => Number.isInteger(value) && value >= 0 && value < MAX_BITS);
const bitwise = (calculate: (a: bigint, b: bigint) => bigint): FunctionDefinition =>
  define([bits, bits], (a, b) => Number(calculate(BigInt(a), BigInt(b))));
const shifting = (direction: number): FunctionDefinition =>
  define([bits, where(integer, (places) => Math.abs(places) <= MAX_SHIFT)], (value, places) => {
    const shifted = Math.floor(value * 2 ** (direction * places));
    return shifted < MAX_BITS ? shifted : NUM;
  });
const brevity = refined(scalar, (form) =>
  typeof form === "boolean" ? (form ? 0 : 4) : Number(form) >= 0 && Number(form) < 5 ? Math.trunc(Number(form)) : VALUE,
);

export const NUMERALS: Functions = {
  ...Object.fromEntries(CONVERSIONS),
  BASE: define(
    [
      where(natural, Number.isSafeInteger),
      radix,
      optional(
        where(natural, (length) => length <= MAX_DIGITS),
        0,
      ),
    ],
    (value, base, length) => value.toString(base).toUpperCase().padStart(length, "0"),
  ),
  DECIMAL: define([text, radix], (digits, base) =>
    digits.length > MAX_DIGITS ? VALUE : valueOfDigits(digits.trim(), base),
  ),
  ROMAN: define([where(integer, (value) => value >= 0 && value < 4000, VALUE), optional(brevity, 0)], roman),
  ARABIC: define([text], arabic),
  BITAND: bitwise((a, b) => a & b),
  BITOR: bitwise((a, b) => a | b),
  BITXOR: bitwise((a, b) => a ^ b),
  BITLSHIFT: shifting(1),
  BITRSHIFT: shifting(-1),
  DELTA: define([strictNumber, optional(strictNumber, 0)], (a, b) => Number(a === b)),
  GESTEP: define([strictNumber, optional(strictNumber, 0)], (value, step) => Number(value >= step)),
};
