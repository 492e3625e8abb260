import { CHOICES } from "./compile/choices.js";
import { plainName } from "./compile/locals.js";
import { parametersFor } from "./core/call.js";
import { FUNCTIONS } from "./functions/all.js";
import { parseFormula, type Syntax } from "./parse.js";

const MAX_REMEMBERED = 1000;
/** Formulas that differ only in their rows have one syntax, so a column that is filled down is parsed once. */
const sound = new Set<string>();

function takes(name: string, count: number): boolean {
  const definition = FUNCTIONS.get(name);
  if (definition) return parametersFor(definition, count) !== undefined;
  return name === "IFERROR" || name === "IFNA" ? count === 2 : (CHOICES[name]?.fits(count) ?? true);
}

function miscounted(root: Syntax): string | undefined {
  const nodes: Array<Syntax | null> = [root];
  for (const node of nodes) {
    if (node?.type === "LetExpression") nodes.push(node.body, ...node.declarations.map(({ init }) => init));
    else if (node?.type === "LambdaExpression") nodes.push(node.body);
    else if (node && "arguments" in node) nodes.push(...node.arguments);
    if (node?.type !== "CallExpression" || node.callee.type !== "Identifier" || /^_xlpm/i.test(node.callee.name))
      continue;
    const [name, { length }] = [plainName(node.callee.name), node.arguments];
    if (!takes(name, length)) return `${name} can't have ${length} argument(s)`;
  }
  return undefined;
}

/** Why Excel would call a file with this formula damaged: its syntax, or the number of a function's arguments. */
export function typedFault(text: string): string | undefined {
  const shape = text.replace(/\d+(?![\w.]*\()/g, "1");
  if (sound.has(shape)) return undefined;
  try {
    const fault = miscounted(parseFormula(text));
    if (sound.size >= MAX_REMEMBERED) sound.clear();
    if (!fault) sound.add(shape);
    return fault;
  } catch (error) {
    return (error as Error).message;
  }
}
