import { Parser, type Program } from "acorn";

/**
 * A bracket takes three of these, so about 300 can nest. Acorn is stopped well short of the end of the stack, where
 * V8 aborts the process if it has to compile a regular expression.
 */
const MAX_DEPTH = 1000;

/** Every recursion in acorn passes through one of these. */
const RECURSIVE_METHODS = [
  "parseStatement",
  "parseMaybeAssign",
  "parseMaybeUnary",
  "parseExprOp",
  "parseExprAtom",
  "parseBindingAtom",
  "regexp_disjunction",
  "regexp_classContents",
];

class ShallowParser extends Parser {
  depth = 0;
}

type Methods = Record<string, (this: ShallowParser, ...args: unknown[]) => unknown>;

for (const name of RECURSIVE_METHODS) {
  const method = (Parser.prototype as unknown as Methods)[name];
  (ShallowParser.prototype as unknown as Methods)[name] = function (...args): unknown {
    if (++this.depth > MAX_DEPTH) throw new RangeError("nested too deeply");
    const result = method?.apply(this, args);
    this.depth--;
    return result;
  };
}

export function parseModule(code: string): Program {
  return ShallowParser.parse(code, { ecmaVersion: "latest", sourceType: "module" });
}
