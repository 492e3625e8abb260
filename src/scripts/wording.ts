import { clip, firstFew } from "../support/wording.js";
import type { Members } from "./targets.js";
import type { ModuleRequest, RequestedName } from "./types.js";

const MAX_LISTED = 30;
/** Longer than any name that someone meant to type. */
const MAX_NAME_LENGTH = 200;

export type Name = Pick<RequestedName, "name" | "as">;

/** Not a literal, which V8 would take milliseconds to check as the module loads. */
const UNICODE_IDENTIFIER = String.raw`^[\p{ID_Start}$_][\p{ID_Continue}$]*$`;

export function isIdentifier(name: string): boolean {
  return /^[a-z_$][\w$]*$/i.test(name) || (/[^ -~]/.test(name) && new RegExp(UNICODE_IDENTIFIER, "u").test(name));
}

export function quoted(text: string): string {
  return JSON.stringify(clip(text, MAX_NAME_LENGTH));
}

export function someNames(names: readonly string[]): string {
  return firstFew(names, MAX_LISTED);
}

export function namesIn(members: Members | null): string[] {
  return [...(members?.keys() ?? [])].filter((name) => name !== "default");
}

/** A variable name for a module or a file: `env:fs` gives `fs`. */
export function variableFor(specifier: string): string {
  const words = specifier.replace(/^\w+:|^.*\/|\.\w+$/g, "").match(/[a-z][a-z\d]*/gi) ?? ["imported"];
  return words.map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1))).join("");
}

/** The statement that takes `names` from a module, in the form that the script used. */
export function importLine(kind: ModuleRequest["kind"], names: readonly Name[], specifier: string): string {
  const from = quoted(specifier);
  if (kind === "star") return `export * from ${from};`;
  const spelt = (name: string): string => (isIdentifier(name) ? name : quoted(name));
  const braced = (parts: readonly Name[], joint: string): string =>
    `{ ${[...new Set(parts.map(({ name, as }) => (name === as ? spelt(as) : `${spelt(name ?? "")}${joint}${spelt(as)}`)))].join(", ")} }`;
  if (kind === "dynamic") return `${names.length > 0 ? `const ${braced(names, ": ")} = ` : ""}await import(${from});`;
  if (names.length === 0) return `import ${from};`;
  const main = kind === "export" ? undefined : names.find(({ name }) => name === "default");
  const whole = names.find(({ name }) => name === null);
  const named = names.filter((name) => name !== main && name !== whole);
  const clause = [main?.as, whole && `* as ${spelt(whole.as)}`, named.length > 0 && braced(named, " as ")];
  return `${kind === "export" ? "export" : "import"} ${clause.filter(Boolean).join(", ")} from ${from};`;
}
