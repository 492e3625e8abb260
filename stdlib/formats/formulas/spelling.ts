import { parseArea } from "../workbook/address.js";
import { functionName } from "./compile.js";
import { mapTokens } from "./tokens.js";

/** Functions added since 2007. A file must prefix them, or Excel shows #NAME?. */
const NEWER = new Set(
  `ACOT ACOTH AGGREGATE ARABIC ARRAYTOTEXT BASE BITAND BITLSHIFT BITOR BITRSHIFT BITXOR BYCOL BYROW CHOOSECOLS CHOOSEROWS
  COMBINA CONCAT COT COTH CSC CSCH DAYS DECIMAL DROP EXPAND FORMULATEXT GAMMA GAUSS HSTACK IFNA IFS ISFORMULA ISOMITTED
  ISOWEEKNUM LAMBDA LET MAKEARRAY MAP MAXIFS MINIFS MUNIT NUMBERVALUE PDURATION PERMUTATIONA PHI RANDARRAY REDUCE
  REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SCAN SEC SECH SEQUENCE SHEET SHEETS SORTBY SWITCH TAKE TEXTAFTER TEXTBEFORE
  TEXTJOIN TEXTSPLIT TOCOL TOROW UNICHAR UNICODE UNIQUE VALUETOTEXT VSTACK WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR`.split(
    /\s+/,
  ),
);
/** All other functions with a dot in their name are newer too. */
const OLD_WITH_DOT = new Set(["ERROR.TYPE", "ISO.CEILING", "NETWORKDAYS.INTL", "WORKDAY.INTL"]);
const RANGE = "\u0001";

function prefixOf(name: string): string {
  if (name === "FILTER" || name === "SORT") return "_xlfn._xlws.";
  return NEWER.has(name) || (name.includes(".") && !name.startsWith("_") && !OLD_WITH_DOT.has(name)) ? "_xlfn." : "";
}

/** A formula as people type it, spelt as a file must hold it. */
export function storedSpelling(formula: string, isDefined: (name: string) => boolean): string {
  const hasLocals = /\b(LET|LAMBDA)\(/i.test(formula);
  return mapTokens(formula.trim().replace(/^=/, ""), ({ text, sheet, name, selector, isCall }) => {
    if (name === undefined || sheet !== undefined || selector !== undefined || /^_xl/i.test(name)) return text;
    if (isCall) return `${prefixOf(functionName(name))}${functionName(name)}(`;
    return hasLocals && !/^(true|false)$/i.test(name) && !isDefined(name) ? `_xlpm.${name}` : text;
  });
}

/** Whether it does arithmetic on whole ranges, which Excel does in a file only if the formula is marked as an array. */
export function needsArrayMark(formula: string): boolean {
  const outline = mapTokens(formula.replace(/"[^"]*"/g, "0"), ({ text, area }) => {
    const cells = area === undefined ? undefined : parseArea(area);
    return cells && (cells.top !== cells.bottom || cells.left !== cells.right) ? RANGE : text;
  });
  const operated = `[-+*/^&<>=]\\s*${RANGE}|${RANGE}\\s*[-+*/^&<>=]|\\b(ABS|LEN|ROUND|MONTH|YEAR|ISNUMBER|IF)\\(${RANGE}`;
  return new RegExp(`${operated}|_xlws|\\.(UNIQUE|SEQUENCE|SORTBY)\\(`).test(outline);
}
