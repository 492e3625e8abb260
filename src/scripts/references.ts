import type { AnyNode, Identifier, Pattern, Program } from "acorn";

interface Scope {
  outer: Scope | undefined;
  names: Set<string>;
  /** Whether a `var` inside it stops here. */
  holdsVars: boolean;
}

/** A node with the way to it. */
export interface Site<Node extends AnyNode = AnyNode> {
  node: Node;
  parent: Site | undefined;
  /** The parent's property that holds it. */
  key: string;
  scope: Scope;
  inFunction: boolean;
}

export interface References {
  /** Uses of the names asked for that no inner declaration shadows, in source order. */
  uses: Site<Identifier>[];
  /** `import()`, `import.meta` and unary operators, which compiling may have to rewrite. */
  special: Site[];
  awaits: boolean;
}

export function boundNames(pattern: Pattern | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => boundNames(part.type === "Property" ? part.value : part));
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "RestElement":
      return boundNames(pattern.argument);
    case "AssignmentPattern":
      return boundNames(pattern.left);
    default:
      return [];
  }
}

function scopeIn(outer: Scope | undefined, names: string[] = [], holdsVars = false): Scope {
  return { outer, names: new Set(names), holdsVars };
}

/** Records what a node declares, and returns the scope of its children. */
function enter({ node, parent, scope }: Site): Scope {
  switch (node.type) {
    case "VariableDeclaration": {
      let home = scope;
      while (node.kind === "var" && !home.holdsVars && home.outer) home = home.outer;
      for (const name of node.declarations.flatMap(({ id }) => boundNames(id))) home.names.add(name);
      return scope;
    }
    case "ClassDeclaration":
    case "FunctionDeclaration":
      if (node.id) scope.names.add(node.id.name);
      return node.type === "ClassDeclaration"
        ? scope
        : scopeIn(scope, ["arguments", ...node.params.flatMap(boundNames)]);
    case "FunctionExpression":
      return scopeIn(scope, ["arguments", ...[node.id, ...node.params].flatMap(boundNames)]);
    case "ArrowFunctionExpression":
      return scopeIn(scope, node.params.flatMap(boundNames));
    case "ClassExpression":
      return scopeIn(scope, boundNames(node.id));
    case "CatchClause":
      return scopeIn(scope, boundNames(node.param));
    case "BlockStatement":
      return scopeIn(scope, [], parent?.node.type.includes("Function"));
    case "StaticBlock":
      return scopeIn(scope, [], true);
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement":
    case "SwitchStatement":
      return scopeIn(scope);
    default:
      return scope;
  }
}

/** Whether a child is a name that stands for no variable. */
function isLabel(node: AnyNode, key: string): boolean {
  if (key === "key" || key === "property") return !(node as { computed?: boolean }).computed;
  return key === "label" || key === "meta" || key === "specifiers" || key === "exported" || key === "attributes";
}

function isVisible({ node, scope }: Site<Identifier>): boolean {
  for (let at: Scope | undefined = scope; at; at = at.outer) if (at.names.has(node.name)) return false;
  return true;
}

/** Finds where imported or global names are used. It keeps its own stack, as `a.b.c…` nests without limit. */
export function findReferences(program: Program, names: ReadonlySet<string>): References {
  const top = scopeIn(undefined, [], true);
  const found: References = { uses: [], special: [], awaits: false };
  const pending: Site[] = [{ node: program, parent: undefined, key: "", scope: top, inFunction: false }];
  for (let site = pending.pop(); site; site = pending.pop()) {
    const { node } = site;
    if (node.type === "Identifier") {
      if (names.has(node.name)) found.uses.push(site as Site<Identifier>);
      continue;
    }
    if (node.type === "Literal" || node.type === "TemplateElement") continue;
    if (node.type === "ImportExpression" || node.type === "MetaProperty" || node.type === "UnaryExpression") {
      found.special.push(site);
    }
    if (!site.inFunction) {
      found.awaits ||=
        node.type === "AwaitExpression" ||
        (node.type === "ForOfStatement" && node.await) ||
        (node.type === "VariableDeclaration" && node.kind === "await using");
    }
    const inner = enter(site);
    const inFunction = site.inFunction || node.type.includes("Function");
    for (const key in node) {
      const value: unknown = node[key as keyof AnyNode];
      if (typeof value !== "object" || value === null || isLabel(node, key)) continue;
      const scope = key === "discriminant" ? site.scope : inner;
      for (const child of Array.isArray(value) ? value : [value]) {
        if (child) pending.push({ node: child, parent: site, key, scope, inFunction });
      }
    }
  }
  found.uses = found.uses.filter(isVisible).sort((a, b) => a.node.start - b.node.start);
  return found;
}
