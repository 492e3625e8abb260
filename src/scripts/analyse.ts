import type { Program } from "acorn";
import type { Content } from "../vfs/content.js";
import { bounded } from "./bounded.js";
import { compile } from "./compile.js";
import { definitionsOf, type Entries, entriesOf } from "./entries.js";
import { errorAt, type ScriptError } from "./errors.js";
import { findReferences } from "./references.js";
import { parseScript, type ScriptText } from "./syntax.js";
import { COMMONJS_NAMES, type Usage, usageOf } from "./usage.js";

/** All that checking and running need of a script. It holds no syntax tree, so it is cheap to keep. */
export interface Analysis extends Entries, Usage {
  script: ScriptText;
  code: string;
  /** What the default export is and where, if it surely can't be called. */
  uncallableDefault: { what: string; at: number } | undefined;
  /** The names of its top-level functions. */
  functions: string[];
}

const UNCALLABLE: Record<string, string> = {
  ArrayExpression: "an array",
  BinaryExpression: "a plain value",
  ClassDeclaration: "a class",
  ClassExpression: "a class",
  Literal: "a plain value",
  ObjectExpression: "an object",
  TemplateLiteral: "a string",
  UnaryExpression: "a plain value",
};

const analyses = new WeakMap<Content, Map<string, Promise<Analysis>>>();

function analyseProgram(script: ScriptText, program: Program): Analysis {
  const entries = entriesOf(program);
  const imports = entries.requests.filter(({ kind }) => kind === "import");
  const imported = new Set(imports.flatMap(({ names }) => names.map(({ as }) => as)));
  const references = findReferences(program, new Set([...imported, ...COMMONJS_NAMES, "arguments"]));
  const definitions = definitionsOf(program);
  const { value, mutable } = definitions.get(entries.exports.get("default") ?? "") ?? {};
  const what = value && !mutable ? UNCALLABLE[value.type] : undefined;
  return {
    ...entries,
    ...usageOf(references, imported),
    script,
    code: compile(script.javascript, program, entries, references),
    uncallableDefault: value && what ? { what, at: value.start } : undefined,
    functions: [...definitions].filter(([, { value }]) => value?.type.includes("Function")).map(([name]) => name),
  };
}

export function analyse(path: string, content: Content): Promise<Analysis> {
  const byPath = analyses.get(content) ?? new Map<string, Promise<Analysis>>();
  analyses.set(content, byPath);
  let analysis = byPath.get(path);
  if (!analysis) {
    analysis = parseScript(path, content).then(({ script, program }) =>
      bounded(path, () => analyseProgram(script, program)),
    );
    byPath.set(path, analysis);
    // Fetching the content may have failed, and may work next time.
    analysis.catch(() => byPath.delete(path));
  }
  return analysis;
}

/** An error at an offset of the script's JavaScript. */
export async function faultAt({ script }: Analysis, at: number, problem: string, advice: string): Promise<ScriptError> {
  return errorAt(script, await bounded(script.path, () => script.locate(at)), problem, advice);
}
