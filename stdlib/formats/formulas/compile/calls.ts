import type { CallExpression, LambdaExpression, LetExpression } from "@borgar/fx/xlsx";
import { didYouMean } from "../../../../src/support/suggest.js";
import { callFunction, parametersFor } from "../core/call.js";
import type { Expression } from "../core/evaluation.js";
import { refuse } from "../core/limits.js";
import { CellRange, isError, Lambda, NA, type Scalar, VALUE, ValueArray } from "../core/operands.js";
import type { FunctionDefinition } from "../core/parameters.js";
import { FUNCTIONS } from "../functions/all.js";
import type { Syntax } from "../parse.js";
import { type BranchingFunction, branching, CHOICES, rescued, type ValueExpression } from "./choices.js";
import { stretchedTo } from "./inputs.js";
import { bindingOf, lambdaExpression, letExpression, localValue, plainName } from "./locals.js";
import type { Locator } from "./locators.js";
import type { Setting, Translation } from "./translation.js";

/** Null is an argument that is left empty. */
type Nodes = ReadonlyArray<Syntax | null>;
type Form = (translator: Translation, nodes: Nodes, setting: Setting) => Expression | undefined;

const FINDS_CELLS = new Set(["INDIRECT", "OFFSET"]);
/** These came from the Analysis ToolPak. They map over an array, but give `#VALUE!` for a range in its place. */
const REFUSES_RANGES = /^(EDATE|EOMONTH|WEEKNUM|YEARFRAC|(NETWORKDAYS|WORKDAY)(\.INTL)?|MROUND|QUOTIENT|ISEVEN|ISODD)$/;
const ZERO: Syntax = { type: "Literal", value: 0, raw: "0" };

const asArray = (setting: Setting, locals = setting.locals): Setting => ({
  inArray: true,
  isArrayFormula: true,
  locals,
});
const asInCell = (setting: Setting): Setting => ({ ...setting, inArray: setting.isArrayFormula });

function choiceForm(choice: BranchingFunction): Form {
  return (translator, nodes, around) => {
    if (!choice.fits(nodes.length)) return undefined;
    const setting = choice.followsCell ? asInCell(around) : around;
    const [deciding, branches]: [ValueExpression[], Expression[]] = [[], []];
    for (const [at, node] of nodes.entries()) {
      if (choice.decides(at, nodes.length)) deciding.push(translator.values(node ?? ZERO, setting));
      else branches.push(translator.expression(node ?? ZERO, setting));
    }
    return branching(choice, deciding, branches);
  };
}

function rescueForm(catches: (value: Scalar) => boolean): Form {
  return (translator, nodes, setting) => {
    const [attempt, fallback] = nodes.map((node) => translator.values(node ?? ZERO, setting));
    return attempt && fallback && nodes.length === 2 ? rescued(attempt, fallback, catches) : undefined;
  };
}

/** The functions that don't simply take their arguments' values. Each gives undefined for the wrong number of them. */
const FORMS: Readonly<Record<string, Form>> = {
  ...Object.fromEntries(Object.entries(CHOICES).map(([name, choice]) => [name, choiceForm(choice)])),
  IFERROR: rescueForm(isError),
  IFNA: rescueForm((value) => value === NA),
  LET(translator, nodes, setting) {
    if (nodes.length < 3 || nodes.length % 2 === 0) return undefined;
    const bindings: Array<[string, Expression]> = [];
    const next = (node: Syntax | null | undefined): Expression =>
      translator.expression(node ?? ZERO, asArray(setting, [...setting.locals, ...bindings.map(([name]) => name)]));
    for (let at = 0; at < nodes.length - 1; at += 2) bindings.push([bindingOf(nodes[at]).name, next(nodes[at + 1])]);
    return letExpression(bindings, next(nodes.at(-1)));
  },
  LAMBDA(translator, nodes, setting) {
    const parameters = nodes.slice(0, -1).map(bindingOf);
    const locals = [...setting.locals, ...parameters.map(({ name }) => name)];
    const body = nodes.at(-1);
    return body ? lambdaExpression(parameters, translator.expression(body, asArray(setting, locals))) : undefined;
  },
  ISOMITTED(_, nodes, setting) {
    const name = nodes[0]?.type === "ReferenceIdentifier" ? plainName(nodes[0].value) : "";
    return nodes.length === 1
      ? (scope) => setting.locals.includes(name) && localValue(scope, name) === undefined
      : undefined;
  },
};

export function isFunctionName(name: string): boolean {
  return FUNCTIONS.has(name) || Object.hasOwn(FORMS, name);
}

/** A function given by its bare name, as in `BYROW(A1:C9,SUM)`. */
export function functionValue(name: string): Expression | undefined {
  const definition = /^_xleta\./i.test(name) ? FUNCTIONS.get(plainName(name)) : undefined;
  if (!definition)
    return /^_xleta\./i.test(name) ? refuse(`the calculator has no function ${plainName(name)}`) : undefined;
  return (scope) => {
    scope.usesRow = true;
    return new Lambda((values) => {
      const taking = parametersFor(definition, values.length);
      return taking ? callFunction(definition, taking, [...values], scope) : VALUE;
    }, !parametersFor(definition, 1));
  };
}

function withoutRanges(expression: Expression): Expression {
  return (scope) => {
    const operand = expression(scope);
    return operand instanceof CellRange && operand.size > 1 ? VALUE : scope.values(operand);
  };
}

function ordinaryCall(
  translator: Translation,
  name: string,
  definition: FunctionDefinition,
  nodes: Nodes,
  setting: Setting,
): Expression | undefined {
  const taking = parametersFor(definition, nodes.length);
  if (!taking) return undefined;
  const inputs: Locator[][] = [];
  const expressions = nodes.map((node, at) => {
    const [takes, before] = [taking[at]?.takes, translator.inputs.length];
    const inner = takes === "array" ? { ...setting, inArray: true } : setting;
    // A plus sign makes an array of a range.
    const isStrict =
      takes === "value" &&
      inner.inArray &&
      REFUSES_RANGES.test(name) &&
      !(node && "operator" in node && node.operator === "+");
    const expression =
      node && (takes === "value" && !isStrict ? translator.values(node, inner) : translator.expression(node, inner));
    inputs.push(translator.inputs.slice(before));
    return expression && isStrict ? withoutRanges(expression) : expression;
  });
  translator.findsCells ||= FINDS_CELLS.has(name);
  if ((name === "SUMIF" || name === "AVERAGEIF") && inputs[0] && inputs[2]) {
    const added = nodes[2];
    translator.inputs.push(
      stretchedTo(inputs[0], inputs[2], added?.type === "ReferenceIdentifier" && added.kind !== "name"),
    );
  }
  const call: Expression = (scope) =>
    callFunction(
      definition,
      taking,
      expressions.map((each) => each?.(scope)),
      scope,
    );
  if (setting.inArray || (name !== "ROW" && name !== "COLUMN")) return call;
  // Outside an array formula these give only their first number.
  return (scope) => {
    const result = call(scope);
    if (!(result instanceof ValueArray)) return result;
    scope.wasCut = scope.usesRow = true;
    return result.at(0, 0);
  };
}

function lambdaCall(translator: Translation, callee: Expression, nodes: Nodes, setting: Setting): Expression {
  const expressions = nodes.map((node) => node && translator.expression(node, asArray(setting)));
  return (scope) => {
    const lambda = callee(scope);
    if (!(lambda instanceof Lambda)) return isError(lambda) ? lambda : VALUE;
    return lambda.call(expressions.map((each) => each?.(scope)));
  };
}

/** The parser gives `LET` and `LAMBDA` nodes of their own, unless they have the prefix that a file gives them. */
function asCall(node: CallExpression | LetExpression | LambdaExpression): [callee: string | Syntax, nodes: Nodes] {
  const nameNode = ({ name }: { name: string }): Syntax => ({ type: "ReferenceIdentifier", kind: "name", value: name });
  if (node.type === "LambdaExpression") return ["LAMBDA", [...node.params.map(nameNode), node.body]];
  if (node.type === "LetExpression")
    return ["LET", [...node.declarations.flatMap(({ id, init }) => [nameNode(id), init]), node.body]];
  return [node.callee.type === "Identifier" ? node.callee.name : (node.callee as unknown as Syntax), node.arguments];
}

export function translateCall(
  translator: Translation,
  node: CallExpression | LetExpression | LambdaExpression,
  setting: Setting,
): Expression {
  const [callee, nodes] = asCall(node);
  if (typeof callee !== "string") return lambdaCall(translator, translator.expression(callee, setting), nodes, setting);
  const name = plainName(callee);
  if (!isFunctionName(name) || /^_xlpm\./i.test(callee)) {
    const named = translator.named(callee, setting);
    if (named) return lambdaCall(translator, named, nodes, setting);
    // Its inputs still decide whether a stored value can be kept.
    for (const each of nodes) if (each) translator.expression(each, asArray(setting));
    if (name.includes("!")) refuse("it calls a function in another file");
    refuse(
      `the calculator has no function ${name}${didYouMean(name, [...FUNCTIONS.keys(), ...Object.keys(FORMS)]).replace(/^ /, ". ")}`,
    );
  }
  const definition = FUNCTIONS.get(name);
  const expression = definition
    ? ordinaryCall(translator, name, definition, nodes, setting)
    : FORMS[name]?.(translator, nodes, setting);
  if (expression) return expression;
  for (const each of nodes) if (each) translator.expression(each, asArray(setting));
  return refuse(`${name} can't have ${nodes.length} argument(s)`);
}
