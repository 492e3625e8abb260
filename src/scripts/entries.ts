import type { AnyNode, Declaration, Identifier, Literal, Program } from "acorn";
import { boundNames } from "./references.js";
import type { ModuleRequest, RequestedName } from "./types.js";

/** Stands for the variable of an `export default` that has no name. */
export const UNNAMED_DEFAULT = "*default*";

/** What a module's import and export statements say. */
export interface Entries {
  requests: ModuleRequest[];
  /** From each exported name to its variable, which may be an import. */
  exports: Map<string, string>;
}

function nameOf(node: Identifier | Literal): string {
  return node.type === "Identifier" ? node.name : String(node.value);
}

function declaredNames(declaration: Declaration): string[] {
  if (declaration.type !== "VariableDeclaration") return [declaration.id.name];
  return declaration.declarations.flatMap(({ id }) => boundNames(id));
}

function requestedName(node: AnyNode): RequestedName[] {
  const at = node.start;
  if (node.type === "ImportSpecifier") return [{ name: nameOf(node.imported), as: node.local.name, at }];
  if (node.type === "ImportDefaultSpecifier") return [{ name: "default", as: node.local.name, at }];
  if (node.type === "ImportNamespaceSpecifier") return [{ name: null, as: node.local.name, at }];
  return node.type === "ExportSpecifier" ? [{ name: nameOf(node.local), as: nameOf(node.exported), at }] : [];
}

export function entriesOf(program: Program): Entries {
  const requests: ModuleRequest[] = [];
  const exports = new Map<string, string>();
  const request = (kind: ModuleRequest["kind"], source: Literal, names: RequestedName[]): void => {
    requests.push({ kind, specifier: nameOf(source), names, at: source.start });
  };
  for (const node of program.body) {
    if (node.type === "ImportDeclaration") request("import", node.source, node.specifiers.flatMap(requestedName));
    else if (node.type === "ExportAllDeclaration") {
      if (node.exported) request("export", node.source, [{ name: null, as: nameOf(node.exported), at: node.start }]);
      else request("star", node.source, []);
    } else if (node.type === "ExportDefaultDeclaration") {
      const { declaration } = node;
      const declares = declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration";
      exports.set("default", (declares && declaration.id?.name) || UNNAMED_DEFAULT);
    } else if (node.type === "ExportNamedDeclaration") {
      if (node.source) request("export", node.source, node.specifiers.flatMap(requestedName));
      else if (node.declaration) for (const name of declaredNames(node.declaration)) exports.set(name, name);
      else for (const { exported, local } of node.specifiers) exports.set(nameOf(exported), nameOf(local));
    }
  }
  return { requests, exports };
}

/** What a top-level variable is declared as, and the statement that does it. */
export interface Definition {
  value: AnyNode | undefined;
  statement: AnyNode;
  /** Whether the script may assign something else to it. */
  mutable: boolean;
}

/** The top-level variables. `export default run` and `const alias = run` have the definition of `run`. */
export function definitionsOf(program: Program): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  for (const statement of program.body) {
    const exported = statement.type === "ExportNamedDeclaration" || statement.type === "ExportDefaultDeclaration";
    const node = exported ? statement.declaration : statement;
    if (node?.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) {
        const value = id.type === "Identifier" ? (init ?? undefined) : undefined;
        for (const name of boundNames(id)) definitions.set(name, { value, statement, mutable: node.kind !== "const" });
      }
    } else if (node?.type === "FunctionDeclaration" || node?.type === "ClassDeclaration") {
      definitions.set(node.id?.name ?? UNNAMED_DEFAULT, { value: node, statement, mutable: false });
    } else if (node && exported) definitions.set(UNNAMED_DEFAULT, { value: node, statement, mutable: false });
  }
  for (const [name, { value, mutable }] of definitions) {
    const original = !mutable && value?.type === "Identifier" && definitions.get(value.name);
    if (original) definitions.set(name, original);
  }
  return definitions;
}
