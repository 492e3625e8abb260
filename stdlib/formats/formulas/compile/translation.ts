import type { Expression } from "../core/evaluation.js";
import type { Syntax } from "../parse.js";
import type { ValueExpression } from "./choices.js";
import type { Locator, Referents } from "./locators.js";

/** The surroundings of an expression. */
export interface Setting {
  /** Whether a range stands for all its values here. If not, it is intersected with the formula's row or column. */
  inArray: boolean;
  /** Whether that is so of the whole formula. */
  isArrayFormula: boolean;
  locals: readonly string[];
}

/** The translating of one formula or defined name, from syntax to an expression. */
export interface Translation {
  /** The cells that it may read. */
  readonly inputs: Locator[];
  /** It finds cells while it runs, so any change may reach it. */
  findsCells: boolean;
  expression(node: Syntax, setting: Setting): Expression;
  /** For a place that takes values. */
  values(node: Syntax, setting: Setting): ValueExpression;
  /** A local or defined name's value, or undefined if there is none by that name. */
  named(name: string, setting: Setting): Expression | undefined;
}

export interface CompiledName {
  translator: Translation;
  /** Undefined while it is being translated. */
  expression?: Expression;
}

/** What the references and names of one workbook mean. */
export interface Vocabulary {
  readonly referents: Referents;
  name(name: string, sheet: number): CompiledName | undefined;
}
