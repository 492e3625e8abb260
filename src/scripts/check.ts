import { pace } from "../support/pace.js";
import type { Content } from "../vfs/content.js";
import { isUnder } from "../vfs/paths.js";
import { analyseScript, type ScriptAnalysis } from "./analyse.js";
import { ScriptError } from "./errors.js";
import { exportAdvice, memberAdvice } from "./export-advice.js";
import { isLibraryPath, isScriptPath, isTestPath, isTypeScriptPath } from "./kinds.js";
import { unknownModule } from "./module-advice.js";
import { exportsOf, findTarget, type Members } from "./targets.js";
import type { ImportScope, ModuleRequest } from "./types.js";
import { importLine, quoted, variableFor } from "./wording.js";

/** The imported variables whose members are known. */
type Holders = Map<string, { members: Members; specifier: string }>;

const ENTRY = "export default async function (args) { ... }";

async function refuseRequire(analysis: ScriptAnalysis, request: ModuleRequest, scope: ImportScope): Promise<never> {
  const { path } = analysis;
  const { specifier, at } = request;
  const target = await findTarget(specifier, path, scope);
  const problem = "scripts are ES modules, which have no require";
  if (!target) {
    const unknown = await unknownModule(request, path, scope);
    throw await analysis.faultAt(at, `${problem}, and ${unknown.problem}`, unknown.advice);
  }
  const members = await exportsOf(target, scope);
  const wanted = request.names.length > 0 ? request.names : [{ name: "default", as: variableFor(specifier) }];
  const names = wanted.map(({ name, as }) => ({
    name: name === "default" && members?.has(name) === false ? null : name,
    as,
  }));
  const missing = names.find(({ name }) => name !== null && members?.has(name) === false);
  const advice =
    missing && members
      ? `${quoted(specifier)} has no ${missing.name} either. ${exportAdvice(request, missing, members, scope)}`
      : `At the top of the file, write: ${importLine("import", names, specifier)}`;
  throw await analysis.faultAt(at, problem, advice);
}

async function checkImports(analysis: ScriptAnalysis, scope: ImportScope): Promise<Holders> {
  const { path } = analysis;
  const holders: Holders = new Map();
  const known = new Map<string, Members | null>();
  for (const request of [...analysis.requests, ...analysis.calls]) {
    await pace();
    const { kind, specifier } = request;
    if (kind === "require") await refuseRequire(analysis, request, scope);
    if (!known.has(specifier)) {
      const target = await findTarget(specifier, path, scope);
      if (!target) {
        const { problem, advice } = await unknownModule(request, path, scope);
        throw await analysis.faultAt(request.at, problem, advice);
      }
      known.set(specifier, await exportsOf(target, scope).catch((error) => Promise.reject(inImport(path, error))));
    }
    const members = known.get(specifier);
    if (!members) continue;
    for (const wanted of request.names) {
      if (wanted.name !== null && !members.has(wanted.name)) {
        const what = wanted.name === "default" ? "default export" : `export ${quoted(wanted.name)}`;
        const asType = kind === "export" && isTypeScriptPath(path) ? `\nIf it is a type, write "export type".` : "";
        const advice = exportAdvice(request, wanted, members, scope) + asType;
        throw await analysis.faultAt(wanted.at, `${quoted(specifier)} has no ${what}`, advice);
      }
      const group = wanted.name === null ? members : members.get(wanted.name);
      if (group && kind === "import") holders.set(wanted.as, { members: group, specifier });
    }
  }
  return holders;
}

function inImport(path: string, error: unknown): unknown {
  return error instanceof ScriptError
    ? new ScriptError(`${path} imports a file with a fault:\n${error.message}`, path)
    : error;
}

async function checkMembers(analysis: ScriptAnalysis, holders: Holders, scope: ImportScope): Promise<void> {
  for (const { variable, members: chain } of analysis.members) {
    await pace();
    const { specifier = "", members: outermost } = holders.get(variable) ?? {};
    let members = outermost;
    let holder = variable;
    for (const { name, at } of chain) {
      // A library's default export may be a function or a class, which has more than it lists.
      const inherited = name in (specifier.startsWith("env:") ? Object.prototype : Function);
      if (!members || (inherited && !members.has(name))) break;
      if (!members.has(name)) {
        const problem = `${holder} (from ${quoted(specifier)}) has no ${quoted(name)}`;
        throw await analysis.faultAt(at, problem, memberAdvice(holder, name, members, specifier, scope));
      }
      members = members.get(name);
      holder += `.${name}`;
    }
  }
}

async function checkEntry(analysis: ScriptAnalysis): Promise<void> {
  const { path, exports, requests, functions, uncallableDefault } = analysis;
  if (uncallableDefault) {
    const problem = `the default export is ${uncallableDefault.what}, and must be a function`;
    throw await analysis.faultAt(uncallableDefault.at, problem, `Write: ${ENTRY}`);
  }
  const forwards = requests.some(({ kind, names }) => kind === "export" && names.some(({ as }) => as === "default"));
  if (exports.has("default") || forwards) return;
  const main = functions.find((name) => /^(?:main|run|handler)$/.test(name));
  const fix = main
    ? `Add this line, and don't call it yourself: export default ${main};`
    : `Put its work inside: ${ENTRY}`;
  const note = isTestPath(path)
    ? "A test passes if that function doesn't throw."
    : "A file that is only imported goes under /scripts/lib.";
  throw new ScriptError(`${path} must default-export a function. ${fix}\n${note}`, path);
}

/** Throws a `ScriptError` if a script that is about to be saved can't work. Nothing in it runs. */
export async function checkScript(path: string, content: Content, outer: ImportScope): Promise<void> {
  if (!isScriptPath(path)) return;
  // In a cycle, its imports lead back to the text being saved, not to the one in the tree.
  const scope: ImportScope = { ...outer, file: async (wanted) => (wanted === path ? content : outer.file(wanted)) };
  const analysis = await analyseScript(path, content, scope);
  const holders = await checkImports(analysis, scope);
  const isEntry = isUnder(path, "/scripts") && (isTestPath(path) || !isLibraryPath(path));
  if (analysis.commonJsExport !== undefined) {
    const advice = `Write: ${isEntry ? ENTRY : "export function name() { ... }"}`;
    throw await analysis.faultAt(
      analysis.commonJsExport,
      "scripts are ES modules, which have no module.exports",
      advice,
    );
  }
  await checkMembers(analysis, holders, scope);
  if (isEntry) await checkEntry(analysis);
}
