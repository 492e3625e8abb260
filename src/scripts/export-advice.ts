import { nearest } from "../support/suggest.js";
import { type Members, providedExports } from "./targets.js";
import type { ImportScope, ModuleRequest } from "./types.js";
import { importLine, type Name, namesIn, someNames, variableFor } from "./wording.js";

/** Verbs that mean the same in a function's name. */
const SYNONYMS = [
  ["create", "make", "generate", "build", "new", "write", "render"],
  ["read", "load", "open", "parse", "get"],
  ["write", "save", "stringify", "unparse", "format"],
  ["rm", "remove", "delete", "unlink"],
  ["mv", "move", "rename"],
  ["cp", "copy"],
  ["readdir", "list", "ls"],
  ["describe", "info", "inspect", "metadata"],
];

/** The real name that is spelt like `given`, or failing that means the same. */
function nearestMember(given: string, names: readonly string[]): string | undefined {
  const verb = /^[a-z]+/.exec(given)?.[0] ?? "";
  const synonyms = SYNONYMS.filter((group) => group.includes(verb)).flat();
  return nearest(given, names) ?? synonyms.find((synonym) => names.includes(synonym));
}

/** A member of a group that `given` names, as `create` and `createPdf` both name `pdf.create`. */
function findInGroups(given: string, members: Members): [group: string, member: string] | undefined {
  const groups = namesIn(members).filter((name) => members.get(name));
  for (const group of groups) {
    const at = given.toLowerCase().indexOf(group.toLowerCase());
    const rest = at === -1 ? "" : given.slice(0, at) + given.slice(at + group.length);
    const member = rest && nearestMember(rest.toLowerCase(), namesIn(members.get(group) ?? null));
    if (member) return [group, member];
  }
  const group = groups.find((name) => members.get(name)?.has(given));
  return group === undefined ? undefined : [group, given];
}

function exportersOf(name: string, scope: ImportScope, except: string): string[] {
  const specifiers = [...scope.modules.values()]
    .filter(({ exports }) => exports?.includes(name))
    .map(({ specifier }) => specifier);
  // `fs.readFile` in env:fs is nearer to the one in fs/promises than to the one that takes a callback.
  const rank = (specifier: string): number =>
    specifier.startsWith("env:") ? 0 : specifier.endsWith("/promises") ? 1 : 2;
  return specifiers.filter((specifier) => specifier !== except).sort((a, b) => rank(a) - rank(b));
}

/** What to type for an import of a name that the module lacks. */
export function exportAdvice(request: ModuleRequest, missing: Name, members: Members, scope: ImportScope): string {
  const { kind, specifier } = request;
  const given = missing.name === "default" ? missing.as : (missing.name ?? "");
  const names = namesIn(members);
  const kept = request.names.filter(({ name }) => name === null || members.has(name));
  const line = (name: string, as = name): string => importLine(kind, [...kept, { name, as }], specifier);
  const exports = `It exports: ${someNames(names) || (members.has("default") ? "only a default" : "nothing")}.`;

  if (missing.name === "default") {
    if (members.has(given)) return `Use braces: ${line(given)}`;
    return `${exports} To take them all: ${importLine(kind, [{ name: null, as: given }], specifier)}`;
  }
  const recased = names.find((name) => name.toLowerCase() === given.toLowerCase());
  if (recased) return `Use ${recased}: ${line(recased)}`;
  const grouped = findInGroups(given, members);
  if (grouped) return `Call ${grouped.join(".")}(...) after: ${line(grouped[0])}`;
  const [elsewhere] = exportersOf(given, scope, specifier);
  const moved =
    elsewhere && `It is in ${elsewhere}, so import it on a line of its own: ${importLine(kind, [missing], elsewhere)}`;
  const provided = scope.modules.has(specifier);
  // A plain word such as `parse` being in one of Node's modules is likelier to be chance.
  if (moved && provided && (elsewhere.startsWith("env:") || /[A-Z]/.test(given))) return moved;
  const asDefault = members.has("default") && `For its default export, drop the braces: ${line("default", missing.as)}`;
  if (asDefault && given.toLowerCase() === variableFor(specifier).toLowerCase()) return asDefault;
  const near = nearestMember(given, names);
  if (near) return `${exports} The nearest is ${near}: ${line(near)}`;
  if (moved && !specifier.endsWith(".json")) return moved;
  for (const module of provided ? scope.modules.values() : []) {
    const found = findInGroups(given, providedExports(module) ?? new Map());
    if (!found) continue;
    return `Call ${found.join(".")}(...) after: ${importLine(kind, [{ name: found[0], as: found[0] }], module.specifier)}`;
  }
  const isClass = /^[A-Z]/.test(given) && !specifier.startsWith("env:");
  if (asDefault && (!provided || isClass || names.length === 0)) return `${exports} ${asDefault}`;
  return names[0] === undefined
    ? `${exports} Export ${given} from it first.`
    : `${exports} For example: ${line(names[0])}`;
}

/** What to type for `holder.given`, where the holder is a module or a group without that member. */
export function memberAdvice(
  holder: string,
  given: string,
  members: Members,
  from: string,
  scope: ImportScope,
): string {
  const names = namesIn(members);
  const has = `It has: ${someNames(names) || "nothing"}.`;
  const grouped = findInGroups(given, members);
  if (grouped?.[0] === holder) return `Use braces: ${importLine("import", [{ name: holder, as: holder }], from)}`;
  if (grouped) return `${has} Use ${holder}.${grouped.join(".")}`;
  const near = nearestMember(given, names);
  const misspelt = near?.toLowerCase() === given.toLowerCase();
  const [elsewhere] = misspelt ? [] : exportersOf(given, scope, from);
  const options = [
    near && `The nearest is ${holder}.${near}`,
    elsewhere && `${given} itself is in ${elsewhere}: ${importLine("import", [{ name: given, as: given }], elsewhere)}`,
  ];
  return [has, ...options].filter(Boolean).join("\n");
}
