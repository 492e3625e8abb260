import { Script } from "node:vm";
import type { Program } from "acorn";
import { messageOf } from "../support/errors.js";
import { sumBy } from "../support/lists.js";
import type { Content } from "../vfs/content.js";
import { bounded, type ParseJob } from "./bounded.js";
import { compile } from "./compile.js";
import { definitionsOf, type Entries, entriesOf } from "./entries.js";
import { errorAt, ScriptError, type ScriptSource, tooDeep } from "./errors.js";
import { findReferences } from "./references.js";
import { parseScript, readSource, type ScriptText, withoutTypes } from "./syntax.js";
import type { Apart } from "./types.js";
import { COMMONJS_NAMES, type ScriptUsage, usageOf } from "./usage.js";

interface Facts extends Entries, ScriptUsage {
  code: string;
  /** What the default export is and where, if it surely can't be called. */
  uncallableDefault: { what: string; at: number } | undefined;
  /** The names of its top-level functions. */
  functions: string[];
}

/** All that checking and running need of a script. It holds no syntax tree, so it is cheap to keep. */
export interface ScriptAnalysis extends Facts {
  path: string;
  /** An error at an offset of the script's JavaScript. */
  faultAt(at: number, problem: string, advice: string): Promise<ScriptError>;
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

/** The host goes through a module's names in one turn, to find the nearest to one that is mistyped. */
const MAX_NAMES = 10_000;

const analyses = new WeakMap<Content, Map<string, Promise<ScriptAnalysis>>>();

function factsOf(script: ScriptText, program: Program): Facts {
  const entries = entriesOf(program);
  const count = entries.exports.size + sumBy(entries.requests, ({ names }) => names.length);
  if (count > MAX_NAMES) {
    const problem = `${script.path} imports and exports ${count} names, and the most is ${MAX_NAMES}`;
    throw new ScriptError(`${problem}. Export one object that holds them.`, script.path);
  }
  const imports = entries.requests.filter(({ kind }) => kind === "import");
  const imported = new Set(imports.flatMap(({ names }) => names.map(({ as }) => as)));
  const references = findReferences(program, new Set([...imported, ...COMMONJS_NAMES, "arguments"]));
  const definitions = definitionsOf(program);
  const { value, mutable } = definitions.get(entries.exports.get("default") ?? "") ?? {};
  const what = value && !mutable ? UNCALLABLE[value.type] : undefined;
  return {
    ...entries,
    ...usageOf(references, imported),
    code: compile(script.javascript, program, entries, references),
    uncallableDefault: value && what ? { what, at: value.start } : undefined,
    functions: [...definitions].filter(([, { value }]) => value?.type.includes("Function")).map(([name]) => name),
  };
}

/** Our parser knows newer syntax than an older Node does. Compiling runs nothing. */
function checkWithEngine(source: ScriptSource, code: string): void {
  try {
    new Script(code, { filename: "script", lineOffset: -1 });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw tooDeep(source.path);
    const line = Number(/^script:(\d+)/.exec(error.stack ?? "")?.[1] ?? 1);
    const advice = `Node ${process.versions.node} can't run this. Write it another way.`;
    throw errorAt(source, { line, column: 1 }, `SyntaxError: ${messageOf(error).slice(0, 300)}`, advice);
  }
}

export const ANALYSE: ParseJob<undefined, Facts> = {
  name: "analyse",
  async perform(step, source) {
    const { script, program } = await parseScript(step, source);
    return step(() => {
      const facts = factsOf(script, program);
      checkWithEngine(source, facts.code);
      return facts;
    });
  },
};

/** Throws the error that quotes the line at an offset. Finding that line may take another parse. */
export const QUOTE_LINE: ParseJob<{ at: number; problem: string; advice: string }, never> = {
  name: "quote",
  async perform(step, source, { at, problem, advice }) {
    const script = await withoutTypes(step, source);
    throw await step(() => errorAt(source, script.locate(at), problem, advice));
  },
};

async function analysisOf(path: string, content: Content, apart: Apart): Promise<ScriptAnalysis> {
  const source = await readSource(path, content);
  return {
    ...(await bounded(ANALYSE, source, undefined, apart)),
    path,
    faultAt: (at, problem, advice) =>
      bounded(QUOTE_LINE, source, { at, problem, advice }, apart).catch((error) => error),
  };
}

export function analyseScript(path: string, content: Content, { apart }: { apart: Apart }): Promise<ScriptAnalysis> {
  const byPath = analyses.get(content) ?? new Map<string, Promise<ScriptAnalysis>>();
  analyses.set(content, byPath);
  let analysis = byPath.get(path);
  if (!analysis) {
    analysis = analysisOf(path, content, apart);
    byPath.set(path, analysis);
    // Fetching the content may have failed, and may work next time.
    analysis.catch(() => byPath.delete(path));
  }
  return analysis;
}
