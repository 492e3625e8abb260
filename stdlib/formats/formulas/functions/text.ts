import { format } from "numfmt";
import { DAYS_TO_1904 } from "../../workbook/serials.js";
import { validDate } from "../core/calendar.js";
import { numberInText, snapped, toText } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import { MAX_TEXT, refuse } from "../core/limits.js";
import { failWith, isError, NA, type Operand, orFail, type Scalar, VALUE } from "../core/operands.js";
import {
  anyMatrix,
  arrayOperand,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  logical,
  many,
  number,
  optional,
  refined,
  scalar,
  scalarOrError,
  text,
  trailing,
  where,
} from "../core/parameters.js";
import { eachValue } from "../core/samples.js";
import { wildcardSearch } from "../core/wildcards.js";
import { rounded } from "./math.js";

/** The characters from 128 to 159 of Windows-1252. The others are as in Unicode. */
const WINDOWS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const FIRST_WINDOWS = 128;
/** `TT.MM.JJJJ`, `jj/mm/aaaa` and `#.##0,00` mean something only to an Excel that is not in English. */
const FOREIGN_CODES = /\b(jj|jjjj|tttt?|aaaa?|rrrr|vvvv)\b|mm[-/.]aa\b|åå|éé|гг|мм|дд|#\.##0\b|^[# ]*0,00?\b/i;
const MAX_DECIMALS = 127;

const length = refined(number, (count) => (count < 0 ? VALUE : Math.trunc(snapped(count))));
const start = where(integer, (at) => at >= 1, VALUE);
const limited = (result: string): Scalar => (result.length > MAX_TEXT ? VALUE : result);
const of = (calculate: (given: string) => Scalar): FunctionDefinition => define([text], calculate);

function formatted(scope: Evaluation, value: Scalar, pattern: string): Scalar {
  if (typeof value === "boolean") return toText(value);
  const given = typeof value === "string" ? (numberInText(value, scope) ?? value) : (value ?? 0);
  if (pattern === "") return typeof given === "string" ? given : "";
  const codes = pattern.replace(/"[^"]*"|\\.|\[[^\]]*]/g, "");
  if (FOREIGN_CODES.test(codes)) refuse("its format is in the codes of an Excel in another language");
  const locale = (/mmm|ddd/i.test(codes) && scope.reader.language) || "";
  const showsDay = scope.date1904 && /[dy]|mmm|^m+$/i.test(codes);
  try {
    const shown = showsDay && typeof given === "number" ? orFail(validDate(given, true)) + DAYS_TO_1904 : given;
    // The library knows only the capital form of `a/p`.
    if (/a\/p$/.test(codes))
      return format(pattern.replace(/a\/p$/, "A/P"), shown).replace(/[AP]$/, (half) => half.toLowerCase());
    return format(pattern, shown, { locale, nbsp: false, dateErrorThrows: true, dateSpanLarge: false });
  } catch {
    return VALUE;
  }
}

function fixed(value: number, places: number, hasCommas: boolean): string {
  if (places > MAX_DECIMALS) failWith(VALUE);
  return format(`${hasCommas ? "#,##" : ""}0${places > 0 ? `.${"0".repeat(places)}` : ""}`, rounded(value, places));
}

function substitute(given: string, old: string, replacement: string, nth: number | undefined): Scalar {
  if (old === "") return given;
  const pieces = given.split(old);
  if (nth === undefined) {
    return given.length + (pieces.length - 1) * (replacement.length - old.length) > MAX_TEXT
      ? VALUE
      : pieces.join(replacement);
  }
  return nth >= pieces.length
    ? given
    : limited(pieces.slice(0, nth).join(old) + replacement + pieces.slice(nth).join(old));
}

function textsOf(scope: Evaluation, all: readonly Operand[], skipsEmpty: boolean): string[] {
  const texts: string[] = [];
  let characters = 0;
  eachValue(scope, all, (value, times) => {
    const each = orFail(toText(value));
    if (each === "" && skipsEmpty) return;
    characters += Math.max(each.length, 1) * times;
    if (characters > 2 * MAX_TEXT) failWith(VALUE);
    for (let left = times; left > 0; left--) texts.push(each);
  });
  return texts;
}

function numberValue(scope: Evaluation, given: string, point: string, grouping: string): Scalar {
  const [decimal, group] = [point[0], grouping[0] ?? ""];
  if (decimal === undefined || decimal === group) return VALUE;
  const bare = given.replace(/\s/g, "");
  const digits = bare.replace(/%+$/, "");
  const [whole = "", ...fractions] = digits.split(decimal);
  const spelt = [whole.replaceAll(group, ""), ...fractions].join(".");
  const value =
    bare === "" ? 0 : fractions.some((each) => group && each.includes(group)) ? undefined : numberInText(spelt, scope);
  return value === undefined ? VALUE : value / 100 ** (bare.length - digits.length);
}

function spelling(value: Scalar, isStrict: boolean): string {
  if (isStrict && typeof value === "string") return `"${value.replaceAll('"', '""')}"`;
  return isError(value) ? value.text : (toText(value) as string);
}

function finding(find: (wanted: string, within: string, from: number) => number): FunctionDefinition {
  return define([text, text, trailing(start, 1)], (wanted, within, from) =>
    from > within.length + 1 ? VALUE : find(wanted, within, from - 1) + 1 || VALUE,
  );
}

/** Stands for the second byte of a wide character. No file can hold it. */
const SECOND_BYTE = "\uffff";
const WIDE = /[\u1100-\u11ff\u2e80-\ud7af\uf900-\uff60\uffe0-\uffe6]/g;
const HALVES = new RegExp(`(${WIDE.source})${SECOND_BYTE}|${WIDE.source}|${SECOND_BYTE}`, "g");

/** As in the East Asian Excels, where these are used: a wide character counts twice, and half of one is a space. */
function byBytes({ parameters, calculate }: FunctionDefinition): FunctionDefinition {
  return {
    parameters,
    calculate(...values): Operand {
      const result = calculate(
        ...values.map((each) => (typeof each === "string" ? each.replace(WIDE, `$&${SECOND_BYTE}`) : each)),
      );
      return typeof result === "string" ? result.replace(HALVES, (_, whole) => whole ?? " ") : result;
    },
  };
}

/** Each of these has a twin ending in B, which counts bytes. */
const BY_POSITION: Functions = {
  LEN: of((given) => given.length),
  LEFT: define([text, trailing(length, 1)], (given, count) => given.slice(0, count)),
  RIGHT: define([text, trailing(length, 1)], (given, count) => given.slice(Math.max(given.length - count, 0))),
  MID: define([text, start, length], (given, from, count) => given.slice(from - 1, from - 1 + count)),
  REPLACE: define([text, start, length, text], (given, from, count, added) =>
    limited(given.slice(0, from - 1) + added + given.slice(from - 1 + count)),
  ),
  FIND: finding((wanted, within, from) => within.indexOf(wanted, from)),
  SEARCH: finding(wildcardSearch),
};

const strictness = optional(
  refined(integer, (code) => (code === 0 || code === 1 ? code === 1 : VALUE)),
  false,
);

export const TEXT: Functions = {
  ...BY_POSITION,
  ...Object.fromEntries(Object.entries(BY_POSITION).map(([name, definition]) => [`${name}B`, byBytes(definition)])),
  LOWER: of((given) => given.toLowerCase()),
  UPPER: of((given) => given.replace(/[^ß]+/g, (part) => part.toUpperCase())),
  PROPER: of((given) =>
    given.replace(/(\p{L})([\p{L}\p{M}]*)/gu, (_, first, rest) => first.toUpperCase() + rest.toLowerCase()),
  ),
  TRIM: of((given) => given.replace(/ +/g, " ").replace(/^ | $/g, "")),
  CLEAN: of((given) => given.replace(/[^ -\uffff]/g, "")),
  EXACT: define([text, text], (a, b) => a === b),
  REPT: define([text, length], (given, times) => (given.length * times > MAX_TEXT ? VALUE : given.repeat(times))),
  SUBSTITUTE: define([text, text, text, trailing<number | undefined>(start, undefined)], substitute),
  CONCATENATE: define([many(text)], (texts) => limited(texts.join(""))),
  CONCAT: define([here, many(arrayOperand)], (scope, all) => limited(textsOf(scope, all, true).join(""))),
  TEXTJOIN: define(
    [here, arrayOperand, optional(logical, true), many(arrayOperand)],
    (scope, between, skipsEmpty, all) => {
      const delimiters = textsOf(scope, [between], false);
      const texts = textsOf(scope, all, skipsEmpty || delimiters.every((each) => each === ""));
      return limited(
        texts.reduce(
          (joined, each, at) =>
            at === 0 || joined.length > MAX_TEXT
              ? joined || each
              : joined + delimiters[(at - 1) % delimiters.length] + each,
          "",
        ),
      );
    },
  ),

  CHAR: define(
    [where(integer, (code) => code >= 1 && code <= 255, VALUE)],
    (code) => WINDOWS[code - FIRST_WINDOWS] ?? String.fromCharCode(code),
  ),
  CODE: of((given) => {
    if (given === "") return VALUE;
    const at = WINDOWS.indexOf(given[0] as string);
    return at !== -1 ? FIRST_WINDOWS + at : (given.charCodeAt(0) > 255 ? "?" : given).charCodeAt(0);
  }),
  UNICHAR: define([where(integer, (code) => code >= 1 && code <= 0x10ffff, VALUE)], (code) =>
    code >= 0xd800 && code <= 0xdfff ? NA : String.fromCodePoint(code),
  ),
  UNICODE: of((given) => given.codePointAt(0) ?? VALUE),
  ASC: of((given) => given.replace(/[\uff01-\uff5e\u3000]/g, (wide) => wide.normalize("NFKC"))),
  ENCODEURL: of((given) =>
    encodeURIComponent(given.toWellFormed()).replace(
      /[!'()*~]/g,
      (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
    ),
  ),

  TEXT: define([here, scalar, text], formatted),
  FIXED: define([number, trailing(integer, 2), optional(logical, false)], (value, places, isPlain) =>
    fixed(value, places, !isPlain),
  ),
  DOLLAR: define([number, trailing(integer, 2)], (value, places) => {
    const amount = `$${fixed(Math.abs(value), places, true)}`;
    return rounded(value, places) < 0 ? `(${amount})` : amount;
  }),
  VALUE: define([here, scalar], (scope, value) => {
    if (typeof value === "boolean") return VALUE;
    return typeof value === "string" ? (numberInText(value, scope) ?? VALUE) : (value ?? 0);
  }),
  NUMBERVALUE: define([here, text, optional(text, "."), optional(text)], (scope, given, point, grouping) =>
    numberValue(scope, given, point, grouping ?? (point[0] === "," ? "" : ",")),
  ),
  VALUETOTEXT: define([scalarOrError, strictness], spelling),
  ARRAYTOTEXT: define([here, anyMatrix, strictness], (scope, values, isStrict) => {
    const texts = scope.list(values).map((value) => spelling(value, isStrict));
    if (!isStrict) return limited(texts.join(", "));
    return limited(
      `{${texts.map((each, at) => (at === 0 ? "" : at % values.columns === 0 ? ";" : ",") + each).join("")}}`,
    );
  }),
};
