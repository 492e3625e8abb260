// Whether a line names the figures under it. A year may, as in `Region | 2024`, or be an amount, as in `Rent | 1995`.
import { labelOf } from "./labels.js";
import { type GridLine, holdsFigures, ROWS_COMPARED } from "./lines.js";
import { parseNumber } from "./numbers.js";
import { isSameAmount } from "./tally.js";

/** `likely` is a header that could also be a record. */
type PeriodVerdict = "header" | "likely" | "record";

/** What a header calls the column of its rows' names. No record is called so. */
const STUB_NAME =
  /^(line|(line )?items?|accounts?|category|description|name|product|region|country|state|city|department|division|segment|team|store|branch|customer|client|employee|year|quarter|month|metric|measure|indicator|particulars|position|konto|poste|concepto)$/i;
/** A figure in this span is far more often a year than an amount, and one outside it the other way round. */
const [FIRST_USUAL_YEAR, LAST_USUAL_YEAR] = [2005, 2040];
/** Shares, and amounts a hundred times larger than a year. */
const OF_ANOTHER_SCALE = /%|^\D*(\d{6}|\d{3}[,. ']\d{3}|\d+([,. ']\d{3}){2})/;

const isYear = (text: string): boolean => /^\d{4}$/.test(text);

/** Whether years follow each other, or three or more rise or fall throughout. */
function areInOrder(years: number[]): boolean {
  const distinct = [...new Set(years)];
  const steps = distinct.slice(1).map((year, at) => year - Number(distinct[at]));
  if (steps.length > 0 && steps.every((step) => Math.abs(step) === 1)) return true;
  return steps.length > 1 && distinct.length === years.length && new Set(steps.map(Math.sign)).size === 1;
}

/** What the first total under the line shows, by counting the line's figure or leaving it out. */
function byTotal(line: GridLine, column: number, below: readonly GridLine[]): PeriodVerdict | undefined {
  const amountOf = ({ texts }: GridLine): number => {
    const number = parseNumber(texts.get(column) ?? "");
    return number?.point ?? number?.comma ?? 0;
  };
  const at = below.findIndex(({ words, texts }) => words.some((each) => labelOf(texts.get(each) as string)));
  if (at < 1) return undefined;
  const total = amountOf(below[at] as GridLine);
  const sum = below.slice(0, at).reduce((so, each) => so + amountOf(each), 0);
  if (isSameAmount(total, sum + amountOf(line))) return "record";
  return isSameAmount(total, sum) ? "header" : undefined;
}

/** For a line whose only figures are years and dates. `compared` are the first of the lines `below` it. */
function judgePeriods(line: GridLine, compared: readonly GridLine[], below: readonly GridLine[]): PeriodVerdict {
  const textAt = (column: number, { texts } = line): string => texts.get(column) ?? "";
  const under = (column: number): GridLine[] => compared.filter(({ figures }) => figures.has(column));
  const isOverItsLike = (column: number): boolean =>
    under(column).filter((each) => each.periods.has(column) && isYear(textAt(column, each)) === isYear(textAt(column)))
      .length >
    (under(column).length * 3) / 4;
  const columns = [...line.periods];
  const years = columns.filter((column) => isYear(textAt(column)));
  const numbers = years.map((column) => Number(textAt(column)));

  if (line.words.some((column) => STUB_NAME.test(textAt(column)))) return "header";
  if (columns.some((column) => !years.includes(column) && isOverItsLike(column))) return "record";
  if (years.length < columns.length || compared[0]?.figures.size === 0) return "header";
  const shown = byTotal(line, years[0] as number, below);
  if (shown) return shown;
  if (areInOrder(numbers)) return compared.length > 1 && years.every(isOverItsLike) ? "record" : "header";
  if (years.some(isOverItsLike)) return "record";
  if (compared.length > 0 && compared.every(({ words }) => Number(words[0]) < Math.min(...line.texts.keys())))
    return "header";
  if (line.words.some((column) => compared.some((each) => textAt(column, each) === textAt(column)))) return "record";
  const allUnder = (test: RegExp): boolean =>
    years.every((column) => under(column).length > 1 && under(column).every((each) => test.test(textAt(column, each))));
  if (allUnder(OF_ANOTHER_SCALE)) return "header";
  const isUsual = (year: number): boolean => year >= FIRST_USUAL_YEAR && year <= LAST_USUAL_YEAR;
  if (!numbers.some(isUsual)) return "record";
  // An amount among those would have been written as they are, with its sign or its cents.
  return allUnder(/\p{Sc}|[.,]\d\d$/u) || new Set(numbers.filter(isUsual)).size > 1 ? "header" : "likely";
}

/** What a line is, if only its years or dates could make it a header. */
export function periodVerdict(line: GridLine, below: readonly GridLine[]): PeriodVerdict | undefined {
  const near = below.slice(0, 2 * ROWS_COMPARED);
  const hasOnlyPeriods = line.periods.size > 0 && line.periods.size === line.figures.size;
  if (!hasOnlyPeriods || line.words.some((column) => holdsFigures(column, near))) return undefined;
  return judgePeriods(line, near, below);
}

/** Whether a word of this line stands over a column of figures, or a year or date over amounts. */
export function headsFigures(line: GridLine, below: readonly GridLine[]): boolean {
  const near = below.slice(0, 2 * ROWS_COMPARED);
  const isOverFigures = (column: number): boolean => holdsFigures(column, near);
  if (line.words.some(isOverFigures)) return true;
  return [...line.periods].some(isOverFigures) && (periodVerdict(line, below) ?? "record") !== "record";
}
