import type { DefinedName, Formula, Workbook } from "../../workbook/workbook.js";
import type { Evaluation } from "../core/evaluation.js";
import { refuse } from "../core/limits.js";
import { type Operand, REF } from "../core/operands.js";
import { FINAL_OPERATORS, OPERATORS, rangesOf } from "../core/operators.js";
import { parseFormula, type Syntax } from "../parse.js";
import { copierOf } from "../tokens.js";
import type { ValueExpression } from "./choices.js";
import { withLocals } from "./locals.js";
import { type Locator, type Referent, Referents, type SheetCell } from "./locators.js";
import type { CompiledName, Vocabulary } from "./translation.js";
import { deferred, Translator } from "./translator.js";

/** A compiled formula, shared by the cells that it was filled into. */
export interface CompiledFormula {
  evaluate: ValueExpression;
  inputs: readonly Locator[];
  findsCells: boolean;
  intersects: boolean;
}

interface Original extends CompiledFormula {
  origin: SheetCell;
  isArray: boolean;
  copy(rows: number, columns: number): string;
}

/** A column often alternates between a few formulas, such as its records' and its subtotals'. */
const RECENT_PER_COLUMN = 4;

function syntaxOf(text: string): Syntax {
  try {
    return parseFormula(text);
  } catch (error) {
    return refuse(`it is not a valid formula: ${(error as Error).message}`);
  }
}

/** Brackets around a whole formula keep its last sum from being made 0. The syntax tree doesn't have them. */
function isBracketed(text: string): boolean {
  if (!text.startsWith("(")) return false;
  let depth = 0;
  for (const { 0: found, index } of text.matchAll(/"[^"]*"|'[^']*'|[()]/g)) {
    depth += found === "(" ? 1 : found === ")" ? -1 : 0;
    if (depth === 0) return index === text.length - 1;
  }
  return false;
}

/** Compiles the formulas and names of one workbook. */
export class Compiler implements Vocabulary {
  readonly referents: Referents;
  /** By `sheet name` in lower case, with no sheet for those that all can see. */
  private readonly definitions: Map<string, DefinedName>;
  private readonly names = new Map<string, CompiledName>();
  private readonly recent: Original[][] = [];
  private last: Original | undefined;
  private readonly spelt = new Map<string, Referent | undefined>();

  constructor(book: Workbook) {
    this.referents = new Referents(book);
    this.definitions = new Map(
      book.definedNames?.map((each) => [`${each.sheet ?? ""} ${each.name.toLowerCase()}`, each]),
    );
  }

  /** Parsing is the slow part, so a formula that is a copy of one above or before it is not parsed again. */
  formula(sheet: number, { row, column, text }: Formula, isArray: boolean): CompiledFormula {
    const isCopyOf = (other: Original): boolean =>
      other.origin.sheet === sheet &&
      other.isArray === isArray &&
      other.copy(row - other.origin.row, column - other.origin.column) === text;
    const recent = this.recent[column] ?? [];
    const above = recent.find(isCopyOf);
    // A reference to a table with no name depends on where the formula stands.
    const isBeside = !above && this.last && !text.includes("[") && isCopyOf(this.last);
    this.last = above ?? (isBeside ? (this.last as Original) : this.compile(text, { sheet, row, column }, isArray));
    if (!above) this.recent[column] = [this.last, ...recent.slice(0, RECENT_PER_COLUMN - 1)];
    return this.last;
  }

  /** A defined name as a sheet sees it. It is an array formula, whose relative references are written as from A1. */
  name(name: string, sheet: number): CompiledName | undefined {
    const key = `${sheet} ${name.toLowerCase()}`;
    const definition = this.definitions.get(key) ?? this.definitions.get(` ${name.toLowerCase()}`);
    if (!definition || this.names.has(key)) return this.names.get(key);
    const compiled: CompiledName = { translator: new Translator(this, { sheet, row: 0, column: 0 }) };
    this.names.set(key, compiled);
    const setting = { inArray: true, isArrayFormula: true, locals: [] };
    compiled.expression = deferred(() => compiled.translator.expression(syntaxOf(definition.formula), setting));
    return compiled;
  }

  /** The reference that text spells, for `INDIRECT`. */
  readonly resolve = (text: string, isA1: boolean, scope: Evaluation): Operand => {
    const key = `${isA1} ${scope.sheet} ${text}`;
    const corner = { sheet: scope.sheet, row: 0, column: 0 };
    const target =
      this.spelt.get(key) ?? (isA1 ? this.referents.find(text, corner) : this.referents.findNumbered(text, corner));
    if (!this.spelt.has(key)) scope.reader.keep(this.spelt, key, target, text.length);
    if (target?.kind === "cells") return target.locate(isA1 && !text.includes("[") ? corner : scope);
    const named = target?.kind === "name" ? this.name(target.name, target.sheet ?? scope.sheet)?.expression : undefined;
    const found = named ? withLocals(scope, undefined, named) : REF;
    return rangesOf(found) ? found : REF;
  };

  private compile(text: string, origin: SheetCell, isArray: boolean): Original {
    const translator = new Translator(this, origin);
    const setting = { inArray: isArray, isArrayFormula: isArray, locals: [] };
    const evaluate = deferred(() => {
      try {
        return translator.values(syntaxOf(text), setting, isBracketed(text) ? OPERATORS : FINAL_OPERATORS);
      } catch (thrown) {
        if (thrown instanceof RangeError) refuse("it is nested too deeply");
        throw thrown;
      }
    }) as ValueExpression;
    const { inputs, findsCells, intersects } = translator;
    return { evaluate, inputs: [...new Set(inputs)], findsCells, intersects, origin, isArray, copy: copierOf(text) };
  }
}
