import { isReference, parseStructRef, stringifyStructRef, type Token } from "@borgar/fx/xlsx";
import { contains, type Position } from "../workbook/address.js";
import type { Workbook } from "../workbook/workbook.js";
import { isFunctionName } from "./compile/calls.js";
import { plainName } from "./compile/locals.js";
import { formulaTokens, withOptionalNames } from "./parse.js";

const wordsOf = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Functions that make arrays, and came with spilling. */
const SPILLING = wordsOf(
  `ANCHORARRAY BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER GROUPBY HSTACK MAKEARRAY MAP PIVOTBY RANDARRAY SCAN
  SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL TOROW TRIMRANGE UNIQUE VSTACK WRAPCOLS WRAPROWS`,
);
/** The other functions added since 2007. A file must prefix them all, or Excel shows #NAME?. */
const NEWER = wordsOf(
  `ACOT ACOTH AGGREGATE ARABIC ARRAYTOTEXT BASE BITAND BITLSHIFT BITOR BITRSHIFT BITXOR COMBINA CONCAT COT COTH CSC CSCH
  DAYS DECIMAL ENCODEURL FILTERXML FORMULATEXT GAMMA GAUSS IFNA IFS IMAGE IMCOSH IMCOT IMCSC IMCSCH IMSEC IMSECH IMSINH
  IMTAN ISFORMULA ISOMITTED ISOWEEKNUM LAMBDA LET MAXIFS MINIFS MUNIT NUMBERVALUE PDURATION PERCENTOF PERMUTATIONA PHI
  REDUCE REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SEC SECH SHEET SHEETS SINGLE SWITCH TEXTAFTER TEXTBEFORE TEXTJOIN UNICHAR
  UNICODE VALUETOTEXT WEBSERVICE XLOOKUP XMATCH XOR`,
);
/** All other functions with a dot in their name are newer too. */
const OLD_WITH_DOT = wordsOf("ERROR.TYPE ISO.CEILING NETWORKDAYS.INTL WORKDAY.INTL");
/** Only these can need respelling: a call, a name, a table, `@`, `#` and `:.`. Arithmetic on cells doesn't. */
const MAY_DIFFER = /[(@#[]|\.:|:\.|^[\s=]|\s$/;
const TRIMMED = /(\.:\.?|:\.)([^!:]*)$/;
const TRIMMING: Readonly<Record<string, string>> = { ".:": "LEADING", ":.": "TRAILING", ".:.": "ALL" };

/** A dot beside a range's colon leaves out the empty lines at that end. A file has a function for each form. */
function trimmingCall(range: string): string {
  return `_xlfn._TRO_${TRIMMING[TRIMMED.exec(range)?.[1] ?? ""]}(${range.replace(TRIMMED, ":$2")})`;
}

function prefixOf(name: string): string {
  if (name === "FILTER" || name === "SORT") return "_xlfn._xlws.";
  const isDotted = name.includes(".") && isFunctionName(name) && !OLD_WITH_DOT.has(name);
  return NEWER.has(name) || SPILLING.has(name) || isDotted ? "_xlfn." : "";
}

/** The names that each `LET` and `LAMBDA` binds. */
function boundNames(tokens: readonly Token[]): Set<string> {
  const names = new Set<string>();
  const open: Array<{ callee: string; argument: number }> = [];
  const solid = tokens.filter(({ value }) => value.trim() !== "");
  for (const [at, token] of solid.entries()) {
    const call = open.at(-1);
    if (token.value === "(" || token.value === "{")
      open.push({ callee: plainName(solid[at - 1]?.value ?? ""), argument: 0 });
    else if (token.value === ")" || token.value === "}") open.pop();
    else if (token.value === "," && call) call.argument++;
    else if (
      solid[at + 1]?.value === "," &&
      (call?.callee === "LAMBDA" || (call?.callee === "LET" && call.argument % 2 === 0))
    ) {
      names.add(plainName(token.value));
    }
  }
  return names;
}

/** Where the operand that starts at a token ends. */
function operandEnd(tokens: readonly Token[], start: number): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const { type, value } = tokens[at] as Token;
    depth += /^[({]$/.test(value) ? 1 : /^[)}]$/.test(value) ? -1 : 0;
    if (depth <= 0 && type !== "func" && value !== ":" && !/^[:#]$/.test(tokens[at + 1]?.value ?? "")) return at;
  }
  return tokens.length - 1;
}

export interface Spelling {
  text: string;
  /** It calls a function that spills, so no older Excel wrote it. */
  isModern: boolean;
}

/** Gives a formula as people type it, spelt as a file must hold it. */
export function spellerFor(book: Workbook): (typed: string, sheet: number, at: Position) => Spelling {
  const defined = new Set(book.definedNames?.map(({ name }) => name.toUpperCase()));
  const tableAt = (sheet: number, at: Position): string | undefined =>
    book.tables?.().find((table) => table.sheet === sheet && contains(table.area, at))?.name;
  /** Formulas that differ only in their digits, and need no change, are not read again. */
  const unchanged = new Map<string, boolean>();
  return (typed, sheet, at) => {
    if (!MAY_DIFFER.test(typed)) return { text: typed, isModern: false };
    const outline = typed.replace(/\d+/g, "1");
    const known = unchanged.get(outline);
    if (known !== undefined) return { text: typed, isModern: known };
    const tokens = withOptionalNames(formulaTokens(typed.trim().replace(/^=/, "")));
    const names = boundNames(tokens);
    let isModern = false;
    const words = tokens.map((token) => {
      const { type, value } = token;
      const name = plainName(value);
      isModern ||= type === "func" && SPILLING.has(name);
      if (/^range(_beam)?$/.test(type) && TRIMMED.test(value)) return trimmingCall(value);
      if (type === "structured") {
        const found = /^\[|@/.test(value) ? parseStructRef(value) : undefined;
        return found
          ? stringifyStructRef({ ...found, table: found.table || tableAt(sheet, at) }, { thisRow: true })
          : value;
      }
      if ((type !== "func" && type !== "range_named") || /^_xl/i.test(value)) return value;
      if (type === "func" && (isFunctionName(name) || prefixOf(name))) return prefixOf(name) + name;
      if (names.has(name)) return `_xlpm.${value}`;
      const isArgument = tokens.some(
        (each) => each.type === "func" && /^(BY(ROW|COL)|MAP|SCAN|REDUCE|\w+BY)$/.test(plainName(each.value)),
      );
      return type !== "func" && isArgument && isFunctionName(name) && !defined.has(name) ? `_xleta.${name}` : value;
    });
    for (const [index, { type, value }] of tokens.entries()) {
      if (type !== "operator") continue;
      if (value === "#" && index > 0 && isReference(tokens[index - 1] as Token)) {
        words.splice(index - 1, 2, `_xlfn.ANCHORARRAY(${words[index - 1]}`, ")");
      } else if (value === "@") {
        words[index] = "_xlfn.SINGLE(";
        const end = operandEnd(tokens, index + 1);
        words[tokens[end]?.value === "#" ? end - 1 : end] += ")";
      }
    }
    const text = words.join("");
    if (text === typed) unchanged.set(outline, isModern);
    return { text, isModern };
  };
}
