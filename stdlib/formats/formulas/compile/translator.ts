import type { BinaryExpression, UnaryExpression } from "@borgar/fx/xlsx";
import type { Expression } from "../core/evaluation.js";
import { refuse, Uncalculable } from "../core/limits.js";
import { cutBeside, mapOver, stretched } from "../core/mapping.js";
import { CellRange, errorOf, NAME, type Scalar, ValueArray } from "../core/operands.js";
import { combine, OPERATORS, type Operator } from "../core/operators.js";
import type { Syntax } from "../parse.js";
import { functionValue, translateCall } from "./calls.js";
import type { ValueExpression } from "./choices.js";
import { betweenEnds } from "./inputs.js";
import { localValue, plainName, withLocals } from "./locals.js";
import type { Locator, SheetCell } from "./locators.js";
import { sharedDown } from "./sharing.js";
import type { Setting, Translation, Vocabulary } from "./translation.js";

/** A reason not to calculate counts only if evaluation gets there: `IF(TRUE,1,NOSUCH())` is 1. */
export function deferred(translate: () => Expression): Expression {
  try {
    return translate();
  } catch (thrown) {
    if (!(thrown instanceof Uncalculable)) throw thrown;
    return () => refuse(thrown.reason);
  }
}

function literal(node: Syntax): Scalar {
  if (node.type === "ErrorLiteral") return errorOf(node.value);
  return node.type === "Literal" ? node.value : refuse("an array in braces can hold only plain values");
}

function operation(operator: Operator, left: ValueExpression, right: ValueExpression): ValueExpression {
  return (scope) => {
    let a = left(scope);
    let b = right(scope);
    if (!(a instanceof ValueArray || b instanceof ValueArray)) return operator(a, b, scope);
    if (operator === OPERATORS["*"] || operator === OPERATORS["/"]) a = cutBeside(a, b);
    if (operator === OPERATORS["*"]) b = cutBeside(b, a);
    return mapOver(scope, [a, b], (row, column) =>
      operator(stretched(a, row, column), stretched(b, row, column), scope),
    );
  };
}

/** Turns the syntax of one formula or defined name into an expression, and notes what it reads. */
export class Translator implements Translation {
  readonly vocabulary: Vocabulary;
  readonly origin: SheetCell;
  readonly inputs: Locator[] = [];
  findsCells = false;
  /** It names a range where one value is taken, so it means something else as an array formula. */
  intersects = false;
  /** How many references to several cells there have been so far. */
  private ranges = 0;

  constructor(vocabulary: Vocabulary, origin: SheetCell) {
    this.vocabulary = vocabulary;
    this.origin = origin;
  }

  expression(node: Syntax, setting: Setting, operators = OPERATORS): Expression {
    const before = this.ranges;
    const expression = deferred(() => this.translate(node, setting, operators));
    return this.ranges > before && node.type !== "ReferenceIdentifier" ? sharedDown(expression) : expression;
  }

  values(node: Syntax, setting: Setting, operators = OPERATORS): ValueExpression {
    const before = this.ranges;
    const expression = this.expression(node, setting, operators);
    if (setting.inArray) return (scope) => scope.values(expression(scope));
    this.intersects ||= this.ranges > before && node.type === "ReferenceIdentifier" && node.kind !== "name";
    return (scope) => {
      const operand = expression(scope);
      if (typeof operand !== "object") return operand;
      return operand instanceof CellRange ? scope.first(scope.intersect(operand)) : scope.values(operand);
    };
  }

  named(name: string, { locals }: Setting, sheet?: number): Expression | undefined {
    const plain = plainName(name);
    if (sheet === undefined && locals.includes(plain)) return (scope) => localValue(scope, plain) ?? null;
    const defined = this.vocabulary.name(name, sheet ?? this.origin.sheet);
    if (!defined) return undefined;
    this.ranges++;
    // A name that is still being compiled calls itself, perhaps by way of others, and its inputs are not all known.
    if (defined.translator !== this) this.findsCells ||= defined.translator.findsCells || !defined.expression;
    this.inputs.push(...new Set(defined.translator.inputs));
    return (scope) => withLocals(scope, undefined, defined.expression ?? refuse("it is nested too deeply"));
  }

  private translate(node: Syntax, setting: Setting, operators: typeof OPERATORS): Expression {
    switch (node.type) {
      case "Literal":
      case "ErrorLiteral": {
        const value = literal(node);
        return () => value;
      }
      case "ArrayExpression": {
        const columns = node.elements[0]?.length ?? 0;
        if (node.elements.some((row) => row.length !== columns)) refuse("the rows of its array differ in length");
        const values = new ValueArray(node.elements.length, columns, node.elements.flat().map(literal));
        return () => values;
      }
      case "ReferenceIdentifier":
        return this.reference(node.value, setting);
      case "UnaryExpression":
        return this.unary(node, setting);
      case "BinaryExpression":
        return this.binary(node, setting, operators);
      default:
        return translateCall(this, node, setting);
    }
  }

  private reference(text: string, setting: Setting): Expression {
    if (setting.locals.includes(plainName(text))) return this.named(text, setting) as Expression;
    const target = this.vocabulary.referents.find(text, this.origin) ?? refuse(`${text} is not a reference`);
    if (target.kind === "missing") refuse(`there is no ${target.what}`);
    if (target.kind === "name") {
      return this.named(target.name, setting, target.sheet) ?? functionValue(target.name) ?? ((): Scalar => NAME);
    }
    this.inputs.push(target.locate);
    if (!target.isOneCell) this.ranges++;
    return target.locate;
  }

  private unary({ operator, arguments: [node] }: UnaryExpression, setting: Setting): Expression {
    const inner = node as Syntax;
    if (operator === "+") return this.expression(inner, setting);
    if (operator === "-") return operation(OPERATORS["-"] as Operator, () => 0, this.values(inner, setting));
    if (operator === "%") return operation(OPERATORS["/"] as Operator, this.values(inner, setting), () => 100);
    const callee = { type: "Identifier", name: operator === "@" ? "SINGLE" : "ANCHORARRAY" } as const;
    return translateCall(this, { type: "CallExpression", callee, arguments: [inner] }, setting);
  }

  private binary(
    { operator, arguments: sides }: BinaryExpression,
    setting: Setting,
    operators: typeof OPERATORS,
  ): Expression {
    const [left, right] = sides as [Syntax, Syntax];
    const calculate = operators[operator] ?? OPERATORS[operator];
    if (calculate) return operation(calculate, this.values(left, setting), this.values(right, setting));
    const before = this.inputs.length;
    const [a, b] = [this.expression(left, setting), this.expression(right, setting)];
    if (operator === ":") this.inputs.push(betweenEnds(this.inputs.splice(before)));
    this.ranges++;
    return (scope) => combine(operator, a(scope), b(scope));
  }
}
