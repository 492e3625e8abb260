import { parseStructRef, stringifyStructRef } from "@borgar/fx/xlsx";
import { type Area, columnName, columnOf, parseArea, quoteSheet, unquoteSheet } from "../workbook/address.js";
import { formulaTokens } from "./parse.js";

export const LOST = "#REF!";

/** One thing in this workbook that a formula refers to. */
export interface CellReference {
  /** As written, with its `!`, or empty. */
  prefix: string;
  /** The sheets that the prefix names: none, one, or the two ends of `Jan:Dec!`. */
  sheets: string[];
  /** What follows the prefix: `$A$1:B2`, `Rate`, `Sales[Amount]`, `#REF!`. */
  body: string;
  kind: "cells" | "name" | "table" | "other";
}

const KINDS: Readonly<Record<string, CellReference["kind"]>> = {
  range: "cells",
  range_beam: "cells",
  range_named: "name",
  structured: "table",
};
const PREFIX = /^(?:'(?:[^']|'')+'|(?:\[[^\]]*\])?[^'![]*)!/;
const COORDINATE = /(\$?)(?:([A-Za-z]+)|(\d+))/g;

/** Undefined if it is in another workbook. */
function referenceIn(text: string, kind: CellReference["kind"]): CellReference | undefined {
  const prefix = text.includes("!") ? (PREFIX.exec(text)?.[0] ?? "") : "";
  // Workbook 0 is this one.
  const named = unquoteSheet(prefix.slice(0, -1)).replace(/^\[0\]/, "");
  return named.includes("[")
    ? undefined
    : { prefix, sheets: named ? named.split(":") : [], body: text.slice(prefix.length), kind };
}

/** A formula as its references and the text between them. */
export function splitFormula(formula: string): Array<string | CellReference> {
  const tokens = formulaTokens(formula);
  const pieces: Array<string | CellReference> = [];
  for (let at = 0; at < tokens.length; at++) {
    let { type, value } = tokens[at] as (typeof tokens)[number];
    let kind = KINDS[type];
    if (type.startsWith("context") && tokens[at + 1]?.value === "!") {
      value += `!${tokens[at + 2]?.value ?? ""}`;
      kind = "other";
      at += 2;
    }
    pieces.push((kind && referenceIn(value, kind)) ?? value);
  }
  return pieces;
}

export function referencesIn(formula: string): CellReference[] {
  return splitFormula(formula).filter((piece) => typeof piece !== "string");
}

/** The formula with each reference replaced by the text that `replace` gives for it, if it gives any. */
export function mapReferences(formula: string, replace: (reference: CellReference) => string | undefined): string {
  let [text, isChanged] = ["", false];
  for (const piece of splitFormula(formula)) {
    const before = typeof piece === "string" ? piece : piece.prefix + piece.body;
    const after = typeof piece === "string" ? piece : (replace(piece) ?? before);
    isChanged ||= after !== before;
    text += after;
  }
  return isChanged ? text : formula;
}

export function sameName(a: string | undefined, b: string | undefined): boolean {
  return a === b || a?.toLowerCase() === b?.toLowerCase();
}

export function prefixFor(sheets: readonly string[]): string {
  const isPlain = sheets.every((name) => quoteSheet(name) === name);
  return `${isPlain ? sheets.join(":") : `'${sheets.join(":").replaceAll("'", "''")}'`}!`;
}

/** `A1.:.B9` trims the blank edges of the range. */
export function areaOf({ kind, body }: CellReference): Area | undefined {
  return kind === "cells" ? parseArea(body.replaceAll(".", "")) : undefined;
}

/** The reference with the same dollar signs, and other cells or none. */
export function pointedAt(reference: CellReference, area: Area | undefined): string {
  const { prefix, body } = reference;
  const old = areaOf(reference);
  if (!area || !old) return prefix + LOST;
  let [hasLeft, hasTop] = [false, false];
  const moved = body.replace(COORDINATE, (_, dollar: string, letters?: string, digits?: string) => {
    const isFirst = letters ? !hasLeft && columnOf(letters) === old.left : !hasTop && Number(digits) - 1 === old.top;
    if (letters) hasLeft ||= isFirst;
    else hasTop ||= isFirst;
    return dollar + (letters ? columnName(isFirst ? area.left : area.right) : (isFirst ? area.top : area.bottom) + 1);
  });
  return prefix + moved;
}

/** The table that a reference names, if it may name one, and the first and last of the columns that it picks. */
export function tablePartsOf({ kind, body }: CellReference): { table: string; columns: string[] } | undefined {
  if (kind === "name") return { table: body, columns: [] };
  const parsed = kind === "table" ? parseStructRef(body) : undefined;
  return parsed && { table: parsed.table ?? "", columns: parsed.columns ?? [] };
}

/** A reference to a table, with other names for the table and its columns. */
export function withTableParts(reference: CellReference, table: string, columns: string[]): string {
  const { prefix, body, kind } = reference;
  const parsed = kind === "table" ? parseStructRef(body) : undefined;
  if (!parsed) return prefix + table;
  if (`${columns}` === `${parsed.columns ?? ""}`) return prefix + table + body.slice(body.indexOf("["));
  return prefix + stringifyStructRef({ ...parsed, table, columns }, { thisRow: true });
}
