import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import { toText } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import { MAX_TEXT, refuse } from "../core/limits.js";
import { CALC, NA, type Operand, orFail, type Scalar, VALUE, ValueArray } from "../core/operands.js";
import {
  anyMatrix,
  arrayOperand,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  logical,
  optional,
  refined,
  scalarOrError,
  text,
  where,
} from "../core/parameters.js";
import { lowerInPlace } from "../core/wildcards.js";

let latest: { key: string; pattern: RE2JS } | undefined;

/** It matches in linear time, so no pattern can hang a calculation, but it has no lookaround and no back references. */
export function patternOf(source: string, ignoresCase: boolean): RE2JS {
  const key = `${ignoresCase} ${source}`;
  // Few workbooks need the library, so it is loaded at the first call.
  const { RE2JS } = createRequire(import.meta.url)("re2js") as typeof import("re2js");
  try {
    if (latest?.key !== key) latest = { key, pattern: RE2JS.compile(source, ignoresCase ? RE2JS.CASE_INSENSITIVE : 0) };
    return latest.pattern;
  } catch (error) {
    return refuse(`the calculator can't use its regular expression (${(error as Error).message})`);
  }
}

interface Span {
  start: number;
  end: number;
}

/** Each match, with its groups. The whole is group 0. */
function matchesOf(given: string, source: string, ignoresCase: boolean): Array<Span & { groups: string[] }> {
  const matcher = patternOf(source, ignoresCase).matcher(given);
  const found: Array<Span & { groups: string[] }> = [];
  while (matcher.find()) {
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, at) => matcher.group(at) ?? "");
    found.push({ start: matcher.start(), end: matcher.end(), groups });
  }
  return found;
}

function replaceMatches(given: string, source: string, replacement: string, nth: number, ignoresCase: boolean): Scalar {
  const all = matchesOf(given, source, ignoresCase);
  const one = all.at(nth > 0 ? nth - 1 : nth);
  let [result, from] = ["", 0];
  for (const { start, end, groups } of nth === 0 ? all : one ? [one] : []) {
    result +=
      given.slice(from, start) +
      replacement.replace(/\$(?:\$|(\d+)|\{(\d+)})/g, (_, a, b) => ((a ?? b) ? (groups[Number(a ?? b)] ?? "") : "$"));
    from = end;
    if (result.length > MAX_TEXT) return VALUE;
  }
  return result + given.slice(from);
}

/** Where any of the delimiters stands, from the left. */
function delimitersIn(given: string, delimiters: readonly string[], ignoresCase: boolean): Span[] {
  const [within, ...wanted] = [given, ...delimiters].map((each) => (ignoresCase ? lowerInPlace(each) : each)) as [
    string,
    ...string[],
  ];
  const spans: Span[] = [];
  for (let start = 0; start <= within.length; ) {
    const found = wanted.find((each) => within.startsWith(each, start));
    if (found !== undefined) spans.push({ start, end: start + found.length });
    start += found?.length || 1;
  }
  return spans;
}

const delimiters = refined(anyMatrix, (values, scope) => scope.list(values).map((value) => orFail(toText(value))));
const flag = optional(
  refined(
    where(integer, (code) => code === 0 || code === 1, VALUE),
    Boolean,
  ),
  false,
);

function beside(cut: (given: string, span: Span) => string): FunctionDefinition {
  return define(
    [text, delimiters, optional(integer, 1), flag, flag, optional(arrayOperand, NA)],
    (given, wanted, nth, ignoresCase, endCounts, otherwise) => {
      if (nth === 0 || Math.abs(nth) > Math.max(given.length, 1)) return VALUE;
      const spans = delimitersIn(given, wanted, ignoresCase);
      if (endCounts && nth > 0) spans.push({ start: given.length, end: given.length });
      if (endCounts && nth < 0) spans.unshift({ start: 0, end: 0 });
      const span = spans.at(nth > 0 ? nth - 1 : nth);
      return span ? cut(given, span) : otherwise;
    },
  );
}

function split(
  scope: Evaluation,
  given: string,
  across: string[],
  down: string[],
  skipsEmpty: boolean,
  ignoresCase: boolean,
  padding: Scalar,
): Operand {
  if (given === "" || across.length + down.length === 0 || [...across, ...down].includes("")) return VALUE;
  const pieces = (whole: string, by: readonly string[]): string[] => {
    const spans = [...delimitersIn(whole, by, ignoresCase), { start: whole.length, end: 0 }];
    return spans
      .map(({ start }, at) => whole.slice(spans[at - 1]?.end ?? 0, start))
      .filter((piece) => !skipsEmpty || piece !== "");
  };
  const rows = pieces(given, down)
    .map((row) => pieces(row, across))
    .filter((row) => row.length > 0);
  if (rows.length === 0) return CALC;
  return scope.make(
    rows.length,
    Math.max(...rows.map((row) => row.length)),
    (row, column) => rows[row]?.[column] ?? padding,
  );
}

export const PATTERNS: Functions = {
  TEXTBEFORE: beside((given, { start }) => given.slice(0, start)),
  TEXTAFTER: beside((given, { end }) => given.slice(end)),
  TEXTSPLIT: define(
    [
      here,
      text,
      optional(delimiters, []),
      optional(delimiters, []),
      optional(logical, false),
      flag,
      optional(scalarOrError, NA),
    ],
    split,
  ),
  REGEXTEST: define([text, text, flag], (given, source, ignoresCase) =>
    patternOf(source, ignoresCase).matcher(given).find(),
  ),
  REGEXREPLACE: define([text, text, text, optional(integer, 0), flag], replaceMatches),
  REGEXEXTRACT: define(
    [
      text,
      text,
      optional(
        where(integer, (mode) => mode >= 0 && mode <= 2, VALUE),
        0,
      ),
      flag,
    ],
    (given, source, mode, ignoresCase) => {
      const all = matchesOf(given, source, ignoresCase).map(({ groups }) => groups);
      const [first] = all;
      if (!first || mode === 0) return first?.[0] ?? NA;
      const found = mode === 1 ? all.map(([whole = ""]) => whole) : first.slice(1);
      return found.length === 0 ? VALUE : new ValueArray(1, found.length, found);
    },
  ),
};
