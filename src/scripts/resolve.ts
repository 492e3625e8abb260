import { analyseScript } from "./analyse.js";
import { ScriptError } from "./errors.js";
import { isScriptPath } from "./kinds.js";
import { moduleText } from "./syntax.js";
import { findTarget } from "./targets.js";
import type { ImportScope, ModuleRequest, ResolvedImport } from "./types.js";

/** The error that saving the importer would give now, as a module can go missing after it was saved. */
async function unresolved(specifier: string, from: string, scope: ImportScope): Promise<ScriptError> {
  const { unknownModule } = await import("./module-advice.js");
  const content = isScriptPath(from) ? await scope.file(from) : null;
  const importer = content && (await analyseScript(from, content, scope).catch(() => null));
  const written =
    importer && [...importer.requests, ...importer.calls].find((request) => request.specifier === specifier);
  const request: ModuleRequest = written ?? { kind: "dynamic", specifier, names: [], at: 0 };
  const { problem, advice } = await unknownModule(request, from, scope);
  if (importer && written) return importer.faultAt(written.at, problem, advice);
  return new ScriptError(`${from === "/" ? "" : `${from}: `}${problem}\n${advice}`, from);
}

/** What `specifier` means in the file `from`. Throws a `ScriptError` if it is unknown or can't be compiled. */
export async function resolveImport(specifier: string, from: string, scope: ImportScope): Promise<ResolvedImport> {
  const target = await findTarget(specifier, from, scope);
  if (!target) throw await unresolved(specifier, from, scope);
  if (!("path" in target)) return target.source;
  const { path, content } = target;
  if (!isScriptPath(path)) return { kind: "json", path, text: await moduleText(path, content) };
  return { kind: "script", path, code: (await analyseScript(path, content, scope)).code };
}
