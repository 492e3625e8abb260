import type { DecimalMark } from "../../table/conventions.js";
import { type Figure, figuresInProse, scaleNamed } from "../figure.js";
import type { Dataset } from "./dataset.js";

/** The numbers that something holds. The 12 of a date is no source for "12%", so percentages are listed apart. */
export interface Numbers {
  plain: number[];
  percents: number[];
  /** Its words say that some are in thousands or millions. */
  areScaled?: boolean;
  /** Its words say that some are in cents. */
  areCents?: boolean;
}

export const PERCENT_NAME = /%|rate|pct|percent|growth|margin|share|change|churn|yoy|discount|ratio/i;

export function joinedNumbers(all: readonly Numbers[]): Numbers {
  return {
    plain: all.flatMap(({ plain }) => plain),
    percents: all.flatMap(({ percents }) => percents),
    areCents: all.some(({ areCents }) => areCents),
    areScaled: all.some(({ areScaled }) => areScaled),
  };
}

/** Under both decimal marks, since a short text may not say which it uses. */
export function numbersIn(text: string): Numbers {
  const bare = text.match(/\d+(?:\.\d+)?/g)?.map(Number) ?? [];
  const marks: DecimalMark[] = /\d[.,]\d/.test(text) ? ["point", "comma"] : ["point"];
  const figures = marks.flatMap((mark) => figuresInProse(text, mark));
  const percents = figures
    .filter(({ unit, before }) => unit === "%" || PERCENT_NAME.test(before))
    .map(({ value }) => value);
  return {
    plain: [...bare, ...figures.map(({ value }) => value)],
    percents: [...percents, ...asPercents(bare)],
    areCents: /(?<![a-z])(cents|pence|minor)(?![a-z])|[a-z]Cents/i.test(text),
    areScaled: scaleNamed(text) > 1 || /_(k|m|mn|000s?)\b/i.test(text),
  };
}

const MULTIPLES = [
  [/\b(doubl(e|ing)|twice)\b/i, 2],
  [/\b(tripl|trebl)(e|ing)\b/i, 3],
  [/\bhal(f|ve|ving)\b/i, 0.5],
] as const;

/** "Double the cap" gives a figure as surely as its digits would. */
export function multiplesAsked(told: string, quoted: readonly Figure[]): Numbers {
  const values = MULTIPLES.flatMap(([words, times]) =>
    words.test(told) ? quoted.map(({ value }) => value * times) : [],
  );
  return { plain: values, percents: [] };
}

export function asPercents(numbers: readonly number[]): number[] {
  return numbers.filter((number) => Math.abs(number) < 1).map((fraction) => fraction * 100);
}

/** The numbers of the columns whose names say that they are percentages. */
export function percentColumns(datasets: readonly Dataset[]): Numbers {
  const fields = datasets.flatMap((dataset) => dataset.fields).filter(({ name }) => PERCENT_NAME.test(name));
  return { plain: [], percents: fields.flatMap(({ clean }) => clean.filter((value) => typeof value === "number")) };
}
