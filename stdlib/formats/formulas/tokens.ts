import { columnName, columnOf, MAX_COLUMNS, MAX_ROWS, parseArea } from "../workbook/address.js";

/** The parts of a formula that refer to something. Strings, numbers and operators are passed over. */
export interface Token {
  text: string;
  /** As written before the `!`, quotes included. It may be a span, `Jan:Dec`, or in another file, `[1]Sheet1`. */
  sheet: string | undefined;
  /** `A1`, `$A$1:B2`, `C:C` */
  area: string | undefined;
  /** A function, a defined name or a table. */
  name: string | undefined;
  /** What follows a table's name: `[Amount]`, `[[#This Row],[Amount]]`. */
  selector: string | undefined;
}

const LETTER = String.raw`[\p{L}\p{N}_.]`;
const CELL = String.raw`\$?[A-Za-z]{1,3}\$?\d+`;
const LITERAL = '"(?:[^"]|"")*"|#[A-Z][A-Z/0]*[!?]?';
const SHEET = String.raw`'(?:[^']|'')+'|(?:\[[^\]]+\])?(?!${CELL}:)${LETTER}+(?::${LETTER}+)?|\[\d+\]`;
const AREA = String.raw`(?:${CELL}(?::${CELL})?|\$?[A-Za-z]{1,3}:\$?[A-Za-z]{1,3}|\$?\d+:\$?\d+)(?!${LETTER}|[(\[])`;
const NAME = String.raw`[\p{L}_\\]${LETTER}*|(?=\[)`;
const SELECTOR = String.raw`\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]`;
const TOKEN = new RegExp(
  String.raw`${LITERAL}|(?<!${LETTER})(?:(${SHEET})!)?(?:(${AREA})|(${NAME})(${SELECTOR})?\(?)`,
  "gu",
);

/** The formula with each token replaced by what `replace` gives for it. */
function mapTokens(formula: string, replace: (token: Token) => string): string {
  return formula.replace(TOKEN, (text, sheet?: string, area?: string, name?: string, selector?: string) => {
    if (!area && !name && !selector) return text;
    // `Rate2024` is a name, though spelt like a cell, when it lies off the grid.
    if (area && !parseArea(area)) [name, area] = [area, undefined];
    return replace({ text, sheet, area, name, selector });
  });
}

/** A relative row or column of a reference. */
interface Moving {
  isRow: boolean;
  index: number;
}

/** Marks the places where a formula is cut. XML can't hold it. */
const CUT = "\u0000";

/** Gives the formula as it would read if copied so many rows down and columns across. */
export function copierOf(formula: string): (rows: number, columns: number) => string {
  const moving: Moving[] = [];
  const [first = "", ...fixed] = mapTokens(formula.replaceAll(CUT, ""), ({ text, sheet, area }) => {
    if (area === undefined) return text;
    const cut = area.replace(/(\$?)(?:([A-Za-z]+)|(\d+))/g, (whole, isFixed, letters, digits) => {
      if (isFixed) return whole;
      moving.push({ isRow: !letters, index: letters ? columnOf(letters) : Number(digits) - 1 });
      return CUT;
    });
    return sheet === undefined ? cut : `${sheet}!${cut}`;
  }).split(CUT);
  return (rows, columns) => {
    let text = first;
    for (let at = 0; at < moving.length; at++) {
      const { isRow, index } = moving[at] as Moving;
      text += isRow
        ? ((index + rows + MAX_ROWS) % MAX_ROWS) + 1
        : columnName((index + columns + MAX_COLUMNS) % MAX_COLUMNS);
      text += fixed[at];
    }
    return text;
  };
}

/** A sheet's shared formulas are copied in turn, so the last few are kept ready. */
const MAX_COPIERS = 256;
const copiers = new Map<string, ReturnType<typeof copierOf>>();

export function shiftFormula(formula: string, rows: number, columns: number): string {
  const copy = copiers.get(formula) ?? copierOf(formula);
  if (copiers.size >= MAX_COPIERS) copiers.clear();
  copiers.set(formula, copy);
  return copy(rows, columns);
}
