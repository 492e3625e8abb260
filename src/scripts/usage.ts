import type { AnyNode, Identifier, Pattern } from "acorn";
import type { References, Site } from "./references.js";
import type { ModuleRequest, RequestedName } from "./types.js";

export const COMMONJS_NAMES = ["require", "module", "exports"];

/** `pdf.make` is the variable `pdf` with the members `make`. */
export interface MemberUse {
  variable: string;
  members: { name: string; at: number }[];
}

/** What a script does with other modules, beyond its import and export statements. */
export interface ScriptUsage {
  /** `import()` and `require()` of a fixed name. */
  calls: ModuleRequest[];
  members: MemberUse[];
  /** Where it first uses `module.exports` or `exports.name`. */
  commonJsExport: number | undefined;
}

/** Deeper than any module's groups. */
const MAX_MEMBERS = 8;

function fixedString(node: AnyNode | undefined): string | undefined {
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0)
    return node.quasis[0]?.value.cooked ?? undefined;
  return node?.type === "Literal" && typeof node.value === "string" ? node.value : undefined;
}

function keyName(key: AnyNode, computed: boolean): string | undefined {
  return !computed && key.type === "Identifier" ? key.name : fixedString(key);
}

/** The properties that a pattern takes and has no default for. */
function destructured(pattern: Pattern): RequestedName[] {
  if (pattern.type !== "ObjectPattern") return [];
  return pattern.properties.flatMap((part) => {
    if (part.type !== "Property" || part.value.type === "AssignmentPattern") return [];
    const name = keyName(part.key, part.computed);
    return name === undefined
      ? []
      : [{ name, as: part.value.type === "Identifier" ? part.value.name : name, at: part.start }];
  });
}

function assignedPattern({ parent, key }: Site): Pattern | undefined {
  return key === "init" && parent?.node.type === "VariableDeclarator" ? parent.node.id : undefined;
}

/** Whether the script tests for the value or sets it, and so doesn't count on its being there. */
function isProbed({ parent, key }: Site): boolean {
  const outer = parent?.node;
  if (outer?.type === "UnaryExpression" || outer?.type === "LogicalExpression") return true;
  if (outer?.type === "BinaryExpression") return /^[=!]=/.test(outer.operator);
  if (outer?.type === "CallExpression" || outer?.type === "MemberExpression")
    return outer.optional && key !== "arguments";
  return key === "test" || (key === "left" && outer?.type === "AssignmentExpression");
}

function memberUses(uses: Site<Identifier>[]): MemberUse[] {
  const probed = new Set<string>();
  const found = uses.flatMap((use) => {
    const variable = use.node.name;
    const members: MemberUse["members"] = [];
    let site: Site = use;
    while (site.key === "object" && site.parent?.node.type === "MemberExpression" && members.length < MAX_MEMBERS) {
      const { property, computed } = site.parent.node;
      const name = keyName(property, computed);
      if (name === undefined) break;
      members.push({ name, at: property.start });
      site = site.parent;
      if (isProbed(site.parent?.node.type === "ChainExpression" ? site.parent : site))
        probed.add(`${variable}.${name}`);
    }
    const pattern = assignedPattern(site);
    const taken = (pattern ? destructured(pattern) : []).map(({ name, at }) => [...members, { name: name ?? "", at }]);
    return [members, ...taken].map((chain) => ({ variable, members: chain }));
  });
  return found.flatMap(({ variable, members }) => {
    const unsure = members.findIndex(({ name }) => probed.has(`${variable}.${name}`));
    const sure = unsure === -1 ? members : members.slice(0, unsure);
    return sure.length > 0 ? [{ variable, members: sure }] : [];
  });
}

function requireCall(site: Site): ModuleRequest[] {
  const call = site.parent;
  if (site.key !== "callee" || call?.node.type !== "CallExpression") return [];
  const specifier = fixedString(call.node.arguments[0]);
  const at = site.node.start;
  const pattern = assignedPattern(call);
  const names =
    pattern?.type === "Identifier" ? [{ name: "default", as: pattern.name, at }] : pattern && destructured(pattern);
  return specifier === undefined ? [] : [{ kind: "require", specifier, names: names ?? [], at }];
}

function importCall(site: Site): ModuleRequest[] {
  if (site.node.type !== "ImportExpression") return [];
  const specifier = fixedString(site.node.source);
  const pattern = site.parent?.node.type === "AwaitExpression" ? assignedPattern(site.parent) : undefined;
  const names = pattern ? destructured(pattern) : [];
  return specifier === undefined ? [] : [{ kind: "dynamic", specifier, names, at: site.node.source.start }];
}

export function usageOf({ uses, special }: References, imported: ReadonlySet<string>): ScriptUsage {
  const globals = uses.filter(({ node }) => !imported.has(node.name));
  // Code that asks `typeof module` is written to run as either kind of module.
  const commonJs = globals.some(({ parent }) => parent?.node.type === "UnaryExpression") ? [] : globals;
  const named = (...names: string[]): Site<Identifier>[] => commonJs.filter(({ node }) => names.includes(node.name));
  return {
    calls: [...special.flatMap(importCall), ...named("require").flatMap(requireCall)],
    members: memberUses(uses.filter(({ node }) => imported.has(node.name))),
    commonJsExport: named("module", "exports").find(({ key }) => key === "object")?.node.start,
  };
}
