import type { Content } from "../vfs/content.js";
import { dirname, normalizePath } from "../vfs/paths.js";
import { analyseScript } from "./analyse.js";
import { isScriptPath, isTreeSpecifier } from "./kinds.js";
import type { BindingShape, ImportScope, ProvidedModule } from "./types.js";

export interface ImportedFile {
  path: string;
  content: Content;
}

/** What an import names. */
export type ImportTarget = ProvidedModule | ImportedFile;

/** Members by name, each with its own members if it is a group. */
export type Members = Map<string, Members | undefined>;

const EXTENSIONS = [".js", ".ts", ".mjs", ".mts", ".json"];

export function isModulePath(path: string): boolean {
  return isScriptPath(path) || path.endsWith(".json");
}

/** The path that a specifier spells, or `null` if it is no valid one. */
export function specifiedPath(specifier: string, from: string): string | null {
  try {
    if (specifier.startsWith("file:///")) return normalizePath(decodeURIComponent(specifier.slice("file://".length)));
    return normalizePath(specifier.startsWith("/") ? specifier : `${dirname(from)}/${specifier}`);
  } catch {
    return null;
  }
}

function candidatesFor(path: string, isDirectory: boolean): string[] {
  const index = EXTENSIONS.map((extension) => `${path === "/" ? "" : path}/index${extension}`);
  if (isDirectory || path === "/") return index;
  if (isModulePath(path)) return [...new Set([path, path.replace(/\.(m?)js$/, ".$1ts")])];
  return [...EXTENSIONS.map((extension) => path + extension), ...index];
}

export async function findTarget(specifier: string, from: string, scope: ImportScope): Promise<ImportTarget | null> {
  if (!isTreeSpecifier(specifier)) return scope.modules.get(specifier) ?? null;
  const spelt = specifiedPath(specifier, from);
  for (const path of spelt === null ? [] : candidatesFor(spelt, /(?:^|\/)\.{0,2}$/.test(specifier))) {
    const content = await scope.file(path);
    if (content) return { path, content };
  }
  return null;
}

function groupOf(shapes: Record<string, BindingShape>): Members {
  return new Map(
    Object.entries(shapes).map(([name, shape]) => [name, shape.kind === "group" ? groupOf(shape.members) : undefined]),
  );
}

function plain(names: Iterable<string>): Members {
  return new Map(Array.from(names, (name) => [name, undefined]));
}

/** A provided module's exports, or `null` if they can't be listed. */
export function providedExports({ exports, groups = {}, source }: ProvidedModule): Members | null {
  if (exports === null) return null;
  const members = plain(exports);
  for (const [name, names] of Object.entries(groups)) members.set(name, plain(names));
  for (const [name, group] of source.kind === "adapter" ? groupOf(source.members) : []) members.set(name, group);
  // A bundle that lists a default export has one of its own, which could be anything.
  return members.has("default") ? members : members.set("default", new Map(members));
}

/** What a module exports, through any `export *`, or `null` if that can't be listed. */
export async function exportsOf(root: ImportTarget, scope: ImportScope): Promise<Members | null> {
  const found: Members = new Map();
  const reached = new Map([["path" in root ? root.path : root.specifier, root]]);
  for (const target of reached.values()) {
    let members: Members | null = plain(["default"]);
    if (!("path" in target)) members = providedExports(target);
    else if (isScriptPath(target.path)) {
      const { exports, requests } = await analyseScript(target.path, target.content, scope);
      const forwarded = requests.filter(({ kind }) => kind === "export").flatMap(({ names }) => names);
      members = plain([...exports.keys(), ...forwarded.map(({ as }) => as)]);
      for (const { specifier } of requests.filter(({ kind }) => kind === "star")) {
        const star = await findTarget(specifier, target.path, scope);
        if (!star) return null;
        const key = "path" in star ? star.path : star.specifier;
        if (!reached.has(key)) reached.set(key, star);
      }
    }
    if (!members) return null;
    for (const [name, group] of members) {
      if (!found.has(name) && (target === root || name !== "default")) found.set(name, group);
    }
  }
  return found;
}
