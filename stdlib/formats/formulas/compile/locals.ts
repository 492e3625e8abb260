import type { Evaluation, Expression, Local } from "../core/evaluation.js";
import { MAX_CALL_DEPTH, refuse, STEPS_PER_LAMBDA } from "../core/limits.js";
import { Lambda, type Operand, VALUE } from "../core/operands.js";
import type { Syntax } from "../parse.js";

/** A function's name, without the prefixes that a file gives the newer ones. */
export function plainName(name: string): string {
  return name.toUpperCase().replace(/^(_XL(FN|WS|PM|OP|ETA)\.)+/, "");
}

/** The name that `LET` or `LAMBDA` binds. A prefix says that it is optional. */
export function bindingOf(node: Syntax | null | undefined): { name: string; isOptional: boolean } {
  if (node?.type !== "ReferenceIdentifier") return refuse("LET and LAMBDA must be given names");
  return { name: plainName(node.value), isOptional: /^_xlop\./i.test(node.value) };
}

export function localValue(scope: Evaluation, name: string): Operand | undefined {
  // What depends on a local can't be shared between cells.
  scope.usesRow = true;
  let local = scope.locals;
  while (local && local.name !== name) local = local.outer;
  return local?.value;
}

/** Evaluates the body of a `LAMBDA` or a defined name, which sees only its own locals. */
export function withLocals(scope: Evaluation, locals: Local | undefined, body: Expression): Operand {
  if (++scope.depth > MAX_CALL_DEPTH) refuse(`it calls itself over ${MAX_CALL_DEPTH.toLocaleString("en")} deep`);
  scope.spend(STEPS_PER_LAMBDA);
  const outer = scope.locals;
  scope.locals = locals;
  const result = body(scope);
  scope.locals = outer;
  scope.depth--;
  return result;
}

export function letExpression(bindings: ReadonlyArray<[string, Expression]>, body: Expression): Expression {
  return (scope) => {
    const outer = scope.locals;
    for (const [name, expression] of bindings) scope.locals = { name, value: expression(scope), outer: scope.locals };
    const result = body(scope);
    scope.locals = outer;
    return result;
  };
}

export function lambdaExpression(
  parameters: ReadonlyArray<ReturnType<typeof bindingOf>>,
  body: Expression,
): Expression {
  const needed = parameters.findLastIndex(({ isOptional }) => !isOptional) + 1;
  return (scope) => {
    const { locals: around } = scope;
    scope.usesRow = true;
    return new Lambda((values) => {
      if (values.length < needed || values.length > parameters.length) return VALUE;
      let locals = around;
      for (const [at, { name }] of parameters.entries()) locals = { name, value: values[at], outer: locals };
      return withLocals(scope, locals, body);
    }, needed > 1);
  };
}
