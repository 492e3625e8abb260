import { nearest } from "../support/suggest.js";
import { ancestors, basename, dirname, isUnder } from "../vfs/paths.js";
import { guessFor } from "./guesses.js";
import { isScriptPath, isTreeSpecifier } from "./kinds.js";
import { findTarget, isModulePath, specifiedPath } from "./targets.js";
import type { ImportScope, ModuleRequest, ProvidedModule } from "./types.js";
import { importLine, quoted, someNames, variableFor } from "./wording.js";

/** How many files of a folder are compared with a mistyped path. */
const MAX_COMPARED_FILES = 2000;

export interface Fault {
  problem: string;
  advice: string;
}

function bareName(specifier: string): string {
  return specifier.toLowerCase().replace(/^(?:\w+:|\/std\/|env[/.-])|\/index(?:\.d)?(?:\.[jt]s)?$/g, "");
}

function stemOf(path: string): string {
  return basename(path).replace(/\.(?:[cm]?[jt]s|json)$/, "");
}

function relativeTo(from: string, path: string): string {
  const shared = ancestors(from).findLast((dir) => isUnder(path, dir));
  if (shared === undefined) return path;
  const climbs = ancestors(from.slice(shared.length)).length;
  return (climbs === 0 ? "." : Array(climbs).fill("..").join("/")) + path.slice(shared.length);
}

/** The script's own import, as far as the module has those names. */
function lineFor(request: ModuleRequest, { specifier, exports }: ProvidedModule, offered?: string): string {
  const has = (name: string | null): boolean =>
    name === null || name === "default" || (exports?.includes(name) ?? true);
  const kind = request.kind === "star" && offered ? "export" : request.kind;
  if (offered && exports?.includes(offered)) return importLine(kind, [{ name: offered, as: offered }], specifier);
  const fits = request.names.length > 0 && request.names.every(({ name }) => has(name));
  const line = importLine(kind, fits ? request.names : [{ name: "default", as: variableFor(specifier) }], specifier);
  const asked = fits && request.names.every(({ name }) => name !== null && name !== "default");
  return asked || !exports?.length ? line : `${line}\nIt exports: ${someNames(exports)}.`;
}

function providedAdvice(request: ModuleRequest, { modules }: ImportScope): string | undefined {
  const all = [...modules.values()];
  const bare = bareName(request.specifier);
  const use = (module: ProvidedModule, offered?: string): string =>
    `Use ${module.specifier}: ${lineFor(request, module, offered)}`;
  const named = request.names.flatMap(({ name }) => (name === null || name === "default" ? [] : [name]));
  const hasNames = ({ exports }: ProvidedModule): boolean => named.every((name) => exports?.includes(name));
  const withName = (name: string | undefined): ProvidedModule | undefined => {
    const matches = all.filter(({ specifier }) => bareName(specifier) === name);
    return matches.find(hasNames) ?? matches[0];
  };
  const [head = "", tail = ""] = bare.replace(/^@/, "").split("/");
  const exact = withName(bare) ?? withName(head);
  if (exact) return use(exact, tail);
  const guess = guessFor(head) ?? guessFor(tail);
  // `XLSX` would be a misleading name for a module with another API.
  const unnamed = { ...request, names: request.names.filter(({ name }) => named.includes(name ?? "")) };
  for (const [specifier, offered] of guess?.instead ?? []) {
    const module = modules.get(specifier);
    if (module) return `Use ${specifier}: ${lineFor(unnamed, module, offered)}`;
  }
  if (guess) return guess.otherwise;
  const holder = all.find(({ specifier, exports }) => specifier.startsWith("env:") && exports?.includes(bare));
  if (holder) return use(holder, bare);
  const near = withName(
    nearest(
      bare,
      all.map(({ specifier }) => bareName(specifier)),
    ),
  );
  const module = near ?? (named.length > 0 ? all.find(hasNames) : undefined);
  return module && use(module);
}

async function nearestFile(wanted: string, from: string, scope: ImportScope): Promise<string | undefined> {
  const folders = [...new Set([dirname(wanted), dirname(from), "/scripts"])].filter((dir) => dir !== "/");
  const listings = await Promise.all(folders.map((dir) => scope.filesUnder(dir)));
  const files = listings.flatMap((paths) =>
    paths.filter((path) => isModulePath(path) && path !== from).slice(0, MAX_COMPARED_FILES),
  );
  const stem = nearest(stemOf(wanted), files.map(stemOf));
  return files.find((path) => stemOf(path) === stem);
}

async function missingFile(request: ModuleRequest, from: string, scope: ImportScope): Promise<Fault> {
  const { kind, names, specifier } = request;
  const path = specifiedPath(specifier, from);
  if (path === null) {
    return {
      problem: `${quoted(specifier)} is not a path in the tree`,
      advice: `Give one such as "/scripts/lib/sum.js".`,
    };
  }
  const problem = `cannot import ${quoted(specifier)}`;
  const provided = path.startsWith("/std/") && providedAdvice({ ...request, specifier: path }, scope);
  if (provided) return { problem: `${problem}: /std only describes the modules`, advice: provided };
  if (await scope.file(path)) {
    const read = scope.modules.has("env:fs")
      ? ` Read it with readFile(${quoted(path)}) after: import { readFile } from "env:fs";`
      : "";
    const advice = path.endsWith(".d.ts")
      ? `Take types from it with "import type".`
      : `Only .js, .ts, .mjs, .mts and .json files can be imported.${read}`;
    return { problem: `${problem}: ${path} is not a module`, advice };
  }
  const [inside] = isModulePath(path) ? [] : (await scope.filesUnder(path)).filter(isModulePath);
  if (inside !== undefined) {
    const advice = `Name a file in it: ${importLine(kind, names, relativeTo(from, inside))}`;
    return { problem: `${problem}: ${path} is a folder with no index.js`, advice };
  }
  const near = await nearestFile(path, from, scope);
  const write =
    isScriptPath(path) || !isModulePath(path)
      ? "Write that file first. If the two import each other, write it without its import of this one, and add that last."
      : "Write that file first.";
  const advice = near
    ? `The nearest is ${near}: ${importLine(kind, names, relativeTo(from, near))}\nOtherwise: ${write}`
    : write;
  return { problem: `${problem}: there is no ${path}`, advice };
}

/** Why an import leads nowhere, and what to type. It names only what is in the scope. */
export async function unknownModule(request: ModuleRequest, from: string, scope: ImportScope): Promise<Fault> {
  const { kind, names, specifier } = request;
  if (isTreeSpecifier(specifier)) return missingFile(request, from, scope);
  const problem = `there is no module ${quoted(specifier)}`;
  for (const prefix of specifier.includes(":") ? [] : ["./", "/", "/scripts/", "/scripts/lib/"]) {
    const file = await findTarget(prefix + specifier, from, scope);
    if (!file || !("path" in file) || file.path === from) continue;
    return {
      problem,
      advice: `A file's path starts with "./" or "/": ${importLine(kind, names, relativeTo(from, file.path))}`,
    };
  }
  const available = [...scope.modules.keys()].filter(
    (name) => !(name.startsWith("node:") && scope.modules.has(name.slice(5))),
  );
  available.sort((a, b) => Number(b.startsWith("env:")) - Number(a.startsWith("env:")));
  const advice = [
    providedAdvice(request, scope),
    `Packages can't be installed. The modules here: ${someNames(available) || "none"}.`,
  ];
  return { problem, advice: advice.filter(Boolean).join("\n") };
}
