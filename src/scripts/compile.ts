import type { AnyNode, ExportDefaultDeclaration, Identifier, Program } from "acorn";
import { applyEdits, type Edit } from "./edits.js";
import { type Entries, UNNAMED_DEFAULT } from "./entries.js";
import { isTreeSpecifier } from "./kinds.js";
import { skipTrivia } from "./positions.js";
import type { References, Site } from "./references.js";
import type { ModuleDefinition } from "./types.js";

/** The variables that compiling adds, none of which occurs in the script. */
interface Hidden {
  links: string;
  imports: string;
  unnamed: string;
}

/** The offset after those of `words` that come next, in order. */
function skipWords(code: string, start: number, words: string[]): number {
  return words.reduce((at, word) => {
    const next = skipTrivia(code, at);
    return code.startsWith(word, next) ? next + word.length : at;
  }, start);
}

function hiddenNames(code: string): Hidden {
  // An identifier can be spelt with escapes.
  const spelt = code.replace(/\\u\{?0*([2-7][\da-f])\}?/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const taken = new Set(spelt.match(/\$(?:module|imports|default)\d*/g));
  const free = (name: string): string => {
    let suffix = 0;
    while (taken.has(`${name}${suffix || ""}`)) suffix++;
    return `${name}${suffix || ""}`;
  };
  return { links: free("$module"), imports: free("$imports"), unnamed: free("$default") };
}

/** Replaces a span and keeps its line breaks, and its width where the text fits. */
function overwrite(code: string, start: number, end: number, text: string): Edit {
  const blank = code.slice(start, end).replace(/./g, " ");
  const room = /^ */.exec(blank)?.[0].length ?? 0;
  return { start, end, text: text + blank.slice(Math.min(room, text.length)) };
}

function insert(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

function defaultExportEdits(code: string, node: ExportDefaultDeclaration, { unnamed }: Hidden): Edit[] {
  const { declaration } = node;
  const keywordsEnd = skipWords(code, node.start, ["export", "default"]);
  const dropKeywords = overwrite(code, node.start, keywordsEnd, ";");
  if (declaration.type === "FunctionDeclaration" && !declaration.id) {
    return [dropKeywords, insert(skipWords(code, declaration.start, ["async", "function", "*"]), ` ${unnamed}`)];
  }
  if (declaration.type.endsWith("Declaration") && "id" in declaration && declaration.id) return [dropKeywords];
  // As a property's value, a function or class with no name is called "default".
  const end = code[node.end - 1] === ";" ? node.end - 1 : node.end;
  return [overwrite(code, node.start, keywordsEnd, `;const ${unnamed}={default:`), insert(end, "}.default;")];
}

function statementEdits(code: string, node: AnyNode, hidden: Hidden): Edit[] {
  if (node.type === "ExportDefaultDeclaration") return defaultExportEdits(code, node, hidden);
  if (!/^(?:Import|Export)/.test(node.type)) return [];
  const kept = node.type === "ExportNamedDeclaration" ? node.declaration : undefined;
  return [overwrite(code, node.start, kept?.start ?? node.end, ";")];
}

function specialEdits(code: string, node: AnyNode, { links }: Hidden): Edit[] {
  if (node.type === "ImportExpression") return [overwrite(code, node.start, node.start + 6, `${links}.load`)];
  if (node.type === "MetaProperty") {
    return node.meta.name === "import" ? [overwrite(code, node.start, node.end, `${links}.meta`)] : [];
  }
  // The result is not run as a module, so there `<!--` would open a comment.
  return code.startsWith("<!--", node.start - 1) ? [insert(node.start, " ")] : [];
}

function startsStatement(site: Site): boolean {
  let outer = site.parent;
  while (outer?.node.start === site.node.start && outer.node.type !== "ExpressionStatement") outer = outer.parent;
  return outer?.node.start === site.node.start;
}

function liveRead(site: Site<Identifier>, { imports }: Hidden): string {
  const read = `${imports}.${site.node.name}`;
  const { parent, key } = site;
  if (key === "tag" || (key === "callee" && parent?.node.type === "CallExpression")) {
    // `this` must be undefined. A statement can't open with the bracket, which would continue the line before.
    return `${startsStatement(site) ? "0," : ""}(0,${read})`;
  }
  const holder = key === "left" && parent?.node.type === "AssignmentPattern" ? parent.parent : parent;
  return holder?.node.type === "Property" && holder.node.shorthand ? `${site.node.name}:${read}` : read;
}

/**
 * Turns a module into an expression for the linker, line for line after one of its own. An import that can change is
 * read through an object at each use. One that can't stays a plain constant, so that errors name it as the script does.
 */
export function compile(code: string, program: Program, entries: Entries, references: References): string {
  const hidden = hiddenNames(code);
  const live = new Set<string>();
  const constants = new Set<string>();
  for (const { kind, specifier, names } of entries.requests) {
    if (kind !== "import") continue;
    for (const { name, as } of names) (name !== null && isTreeSpecifier(specifier) ? live : constants).add(as);
  }
  const edits = [
    ...(code.startsWith("#!") ? [overwrite(code, 0, 2, "//")] : []),
    ...program.body.flatMap((node) => statementEdits(code, node, hidden)),
    ...references.special.flatMap(({ node }) => specialEdits(code, node, hidden)),
  ];
  for (const site of references.uses) {
    const { name, start, end } = site.node;
    if (live.has(name)) edits.push({ start, end, text: liveRead(site, hidden) });
    // A module has no `arguments`, but the function that it becomes has.
    else if (name === "arguments") edits.push({ start, end, text: `${hidden.links}_arguments` });
  }
  const shape: ModuleDefinition[1] = {
    requests: entries.requests,
    exports: [...entries.exports],
    awaits: references.awaits,
    namesDefault: program.body.some(
      (node) =>
        node.type === "ExportDefaultDeclaration" &&
        node.declaration.type === "FunctionDeclaration" &&
        !node.declaration.id,
    ),
  };
  const readers = shape.exports.map(([, variable]) => {
    if (live.has(variable)) return "null";
    return `()=>${variable === UNNAMED_DEFAULT ? hidden.unnamed : variable}`;
  });
  const opening = [
    `[${shape.awaits ? "async " : ""}function*(${hidden.links}){"use strict"`,
    `const ${hidden.imports}=${hidden.links}.imports,{${[...constants]}}=${hidden.imports}`,
    `yield ${hidden.links}.publish([${readers}]);`,
  ].join(";");
  return `${opening}\n${applyEdits(code, edits)}\n},${JSON.stringify(shape)}]`;
}
