import { type AstExpression, isLiteral, isReference, parse, type Token, tokenize } from "@borgar/fx/xlsx";

export type Syntax = AstExpression;

/** Excel lets one nest 64 calls. Brackets alone may go deeper, but not so deep that parsing would fill the stack. */
const MAX_BRACKET_DEPTH = 256;
/** Errors that are newer than the parser. */
const NEWER_ERRORS = /"(?:[^"]|"")*"|#(BUSY|PYTHON|TIMEOUT)!/gi;

const isSpace = ({ type }: Token): boolean => type === "whitespace" || type === "newline";
const isValue = (token: Token): boolean => isLiteral(token) && token.type !== "error";
const isOperator = (token: Token | undefined, among: string): boolean =>
  token?.type === "operator" && among.includes(token.value);

/** Text, or the name of a sheet. */
const QUOTED = /"(?:[^"]|"")*"|'(?:[^']|'')*'(?=!)/g;
/** A sheet of a file that is named by its path: `'C:\Plans\[Q2.xlsx]Costs'`. */
const IN_FOLDER = /^'.*[\\/]\[/s;
const PATH_MARK = /'\[path(\d+)\]_'/;

/** A formula's tokens, which joined are the formula. The library alone would take a file's path for cells and names. */
export function formulaTokens(formula: string): Token[] {
  if (!formula.includes("'!") || !formula.includes("[")) return tokenize(formula);
  const paths: string[] = [];
  const marked = formula.replace(QUOTED, (all) => (IN_FOLDER.test(all) ? `'[path${paths.push(all) - 1}]_'` : all));
  return tokenize(marked).map((token) => ({
    ...token,
    value: token.value.replace(PATH_MARK, (all, at) => paths[Number(at)] ?? all),
  }));
}

/** An optional parameter of `LAMBDA` is typed as a table's column is, `[scale]`, and stored as `_xlop.scale`. */
export function withOptionalNames(tokens: Token[]): Token[] {
  const solid = tokens.filter((token) => !isSpace(token));
  const [callees, optional] = [[] as string[], new Set<Token>()];
  for (const [at, token] of solid.entries()) {
    if (isOperator(token, "({")) callees.push(solid[at - 1]?.value ?? "");
    else if (isOperator(token, ")}")) callees.pop();
    else if (token.value[0] === "[" && solid[at + 1]?.value === "," && /^(_xlfn\.)?LAMBDA$/i.test(callees.at(-1) ?? ""))
      optional.add(token);
  }
  return tokens.map((token) =>
    optional.has(token) ? { type: "range_named", value: `_xlop.${token.value.slice(1, -1)}` } : token,
  );
}

/** A space is an operator only between two operands. Elsewhere the parser would sometimes take it for one. */
function withoutLayout(tokens: Token[]): Token[] {
  const kept: Token[] = [];
  let hasSpace = false;
  for (const token of tokens) {
    if (!isSpace(token)) {
      const last = kept.at(-1);
      const follows = last && last.type !== "fx_prefix" && (last.type !== "operator" || isOperator(last, ")#"));
      if (hasSpace && follows && (token.type !== "operator" || token.value === "(")) {
        kept.push({ type: "whitespace", value: " " });
      }
      kept.push(token);
    }
    hasSpace = isSpace(token);
  }
  return kept;
}

/** Joins what Excel stores and the parser leaves in pieces: `Sheet1!#REF!`, `#REF!A1`, `[1]!Macro(`, `!A1`. */
function withPrefixesJoined(tokens: Token[]): Token[] {
  const kept: Token[] = [];
  for (const token of tokens) {
    const last = kept.at(-1);
    if (last?.value.toUpperCase() === "#REF!" && (isReference(token) || token.type === "error")) continue;
    if (!isOperator(last, "!") || token.type === "operator") {
      kept.push(token);
      continue;
    }
    let prefix = kept.pop()?.value ?? "";
    const isPrefix = (at: number): boolean => kept.at(at)?.type.startsWith("context") === true;
    while (isPrefix(-1) || (isOperator(kept.at(-1), ":") && isPrefix(-2))) prefix = kept.pop()?.value + prefix;
    kept.push(token.type === "error" || prefix === "!" ? token : { ...token, value: prefix + token.value });
  }
  return kept;
}

/** The mistakes that people make most, in words that say how to mend them. */
function commonMistake(tokens: readonly Token[]): string | undefined {
  let [brackets, braces] = [0, 0];
  for (const [at, token] of tokens.entries()) {
    if (token.unterminated) return "a quote is never closed";
    const value = isSpace(token) && [tokens[at - 1], tokens[at + 1]].find((each) => each && isValue(each));
    if (value) return `an operator or a comma is missing beside ${value.value.slice(0, 20)}`;
    if (token.type !== "operator") continue;
    if (token.value === "(" && ++brackets > MAX_BRACKET_DEPTH) return `its brackets go over ${MAX_BRACKET_DEPTH} deep`;
    if (token.value === ")" && --brackets < 0) break;
    braces += token.value === "{" ? 1 : token.value === "}" ? -1 : 0;
    if (token.value === ";" && braces === 0) return "arguments must be separated by commas, not semicolons";
  }
  return brackets === 0 ? undefined : "its brackets don't match";
}

/** A formula's syntax tree, with or without its `=`. Throws a `SyntaxError` that says what is wrong. */
export function parseFormula(text: string): Syntax {
  const known = text.includes("#") ? text.replace(NEWER_ERRORS, (all, name) => (name ? "#UNKNOWN!" : all)) : text;
  const tokens = withoutLayout(withPrefixesJoined(withOptionalNames(formulaTokens(known))));
  const mistake = commonMistake(tokens);
  if (mistake) throw new SyntaxError(mistake);
  try {
    return parse(tokens, { looseRefCalls: true });
  } catch (cause) {
    const { sourceOffset = 0, source = text } = cause as { sourceOffset?: number; source?: string };
    const place = source.slice(0, sourceOffset).slice(-20);
    throw new SyntaxError(`something is missing or out of place in ${place}`, { cause });
  }
}

/** Why Excel would refuse this formula's syntax, or undefined if it would not. */
export function formulaFault(text: string): string | undefined {
  try {
    parseFormula(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
