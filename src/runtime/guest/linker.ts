import type { ModuleDefinition, ModuleLinks, ModuleRequest, ResolvedImport } from "../../scripts/types.js";
import { type Evaluable, evaluate } from "./module-order.js";
import type { LinkerHost } from "./types.js";

type Namespace = Record<string, unknown>;
/** Reads an exported variable. Two exports are the same variable if they have the same reader. */
type Reader = () => unknown;

interface Module extends Evaluable {
  /** Its path, for a tree file. */
  name: string;
  dependencies: Module[];
  requests: ModuleRequest[];
  /** The readers of what it declares itself. */
  own: Map<string, Reader>;
  /** The exports that are another module's: the index of the request, and the name there or `null` for all. */
  forwarded: Map<string, [request: number, name: string | null]>;
  /** Finds what a provided module has but doesn't list. */
  unlisted?(name: string): Reader | undefined;
  /** Hoists the module's declarations. Absent once that is done, and for a module that isn't a script. */
  instantiate?: ((imports: Namespace) => void) | undefined;
  namespace?: Namespace;
  readNamespace?: Reader;
}

export interface Linker {
  import(specifier: string, from: string): Promise<Namespace>;
}

const AMBIGUOUS = Symbol("ambiguous");
const MAX_LISTED_EXPORTS = 40;

function emptyModule(name: string): Module {
  return { name, dependencies: [], requests: [], own: new Map(), forwarded: new Map(), awaits: false, run() {} };
}

function providedModule(name: string, provided: unknown): Module {
  const members: Namespace = Object(provided);
  const module = emptyModule(name);
  for (const key of Object.keys(members)) if (key !== "__esModule") module.own.set(key, () => members[key]);
  module.own.set("default", () => ("default" in members && members.__esModule ? members.default : provided));
  module.unlisted = (key) => (key in members && !(key in Object.prototype) ? () => members[key] : undefined);
  return module;
}

function jsonModule(path: string, text: string): Module {
  const module = emptyModule(path);
  try {
    const value: unknown = JSON.parse(text);
    module.own.set("default", () => value);
    return module;
  } catch (error) {
    throw new SyntaxError(`${path}: ${(error as Error).message}`);
  }
}

function metaOf(path: string): object {
  const url = `file://${encodeURI(path).replace(/[?#]/g, encodeURIComponent)}`;
  return { __proto__: null, dirname: path.slice(0, path.lastIndexOf("/")) || "/", filename: path, url };
}

/** A compiled reader sits on line 1 of its module, so its error would blame that line and not the importer's. */
function read(reader: Reader): unknown {
  try {
    return reader();
  } catch (error) {
    throw error instanceof ReferenceError ? new ReferenceError(error.message) : error;
  }
}

function scriptModule(path: string, [body, shape]: ModuleDefinition, load: ModuleLinks["load"]): Module {
  const module: Module = { ...emptyModule(path), requests: shape.requests, awaits: shape.awaits };
  const imported = new Map<string, [number, string]>();
  shape.requests.forEach(({ kind, names }, request) => {
    for (const { name, as } of names) {
      if (kind === "export") module.forwarded.set(as, [request, name]);
      else if (name !== null) imported.set(as, [request, name]);
    }
  });
  let readers: Reader[] = [];
  const byVariable = new Map<string, Reader>();
  shape.exports.forEach(([name, variable], index) => {
    const origin = imported.get(variable);
    const reader = byVariable.get(variable) ?? ((): unknown => read(readers[index] as Reader));
    byVariable.set(variable, reader);
    if (origin) module.forwarded.set(name, origin);
    else module.own.set(name, reader);
  });
  module.instantiate = (imports) => {
    const publish = (published: Reader[]): void => {
      readers = published;
    };
    const steps = body({ imports, meta: metaOf(path), load, publish });
    const hoisted = steps.next();
    // A body that awaits reports a failure here by rejecting, and would then run as if it were empty.
    if (hoisted instanceof Promise) hoisted.catch((error) => Object.assign(module, { failure: { error } }));
    if (shape.namesDefault) Object.defineProperty(module.own.get("default")?.(), "name", { value: "default" });
    module.run = () => steps.next();
  };
  return module;
}

function starsOf(module: Module): Module[] {
  return module.dependencies.filter((_, index) => module.requests[index]?.kind === "star");
}

function exportedNames(root: Module): string[] {
  const names = new Set<string>();
  const reached = new Set([root]);
  for (const module of reached) {
    for (const name of [...module.own.keys(), ...module.forwarded.keys()]) {
      if (module === root || name !== "default") names.add(name);
    }
    for (const star of starsOf(module)) reached.add(star);
  }
  return [...names].sort();
}

function findExport(
  module: Module,
  name: string | null,
  asked = new Map<Module, Set<string>>(),
): Reader | typeof AMBIGUOUS | undefined {
  if (name === null) {
    module.readNamespace ??= () => namespaceOf(module);
    return module.readNamespace;
  }
  const own = module.own.get(name) ?? module.unlisted?.(name);
  if (own || asked.get(module)?.has(name)) return own;
  asked.set(module, (asked.get(module) ?? new Set<string>()).add(name));
  const forward = module.forwarded.get(name);
  if (forward) return findExport(module.dependencies[forward[0]] as Module, forward[1], asked);
  if (name === "default") return undefined;
  const found = new Set(starsOf(module).flatMap((star) => findExport(star, name, asked) ?? []));
  return found.size > 1 ? AMBIGUOUS : [...found][0];
}

function namespaceOf(module: Module): Namespace {
  if (module.namespace) return module.namespace;
  const namespace: Namespace = Object.create(null, { [Symbol.toStringTag]: { value: "Module" } });
  for (const name of exportedNames(module)) {
    const get = findExport(module, name);
    if (typeof get === "function") Object.defineProperty(namespace, name, { get, enumerable: true });
  }
  module.namespace = Object.preventExtensions(namespace);
  return namespace;
}

function refuseAssignment(): never {
  throw new TypeError("Assignment to constant variable.");
}

function importsOf(module: Module): Namespace {
  const imports: Namespace = Object.setPrototypeOf({}, null);
  module.requests.forEach(({ kind, specifier, names }, index) => {
    const dependency = module.dependencies[index] as Module;
    for (const { name, as } of names) {
      const get = findExport(dependency, name);
      if (typeof get !== "function") {
        const known = exportedNames(dependency).slice(0, MAX_LISTED_EXPORTS).join(", ") || "nothing";
        const fault = get ? `gets it from more than one "export *"` : `does not export it. It exports: ${known}`;
        throw new SyntaxError(`${module.name} imports "${name}" from "${specifier}", which ${fault}.`);
      }
      if (kind === "import") Object.defineProperty(imports, as, { get, set: refuseAssignment });
    }
  });
  return imports;
}

/** Loads, links and runs ES modules as Node does. Each linker has its own instance of every module. */
export function createLinker(host: LinkerHost): Linker {
  const modules = new Map<string, Module>();

  function create(resolved: ResolvedImport, specifier: string): Module {
    if (resolved.kind === "json") return jsonModule(resolved.path, resolved.text);
    if (resolved.kind !== "script") return providedModule(specifier, host.provide(resolved));
    const { code, path } = resolved;
    return scriptModule(path, host.evaluate(code, path) as ModuleDefinition, (wanted) => load(wanted, path));
  }

  function fetchModule(specifier: string, from: string): Module {
    const resolved = host.resolve(specifier, from);
    const key = `${resolved.kind}:${"path" in resolved ? resolved.path : "bundle" in resolved ? resolved.bundle : resolved.name}`;
    const module = modules.get(key) ?? create(resolved, specifier);
    modules.set(key, module);
    return module;
  }

  /** Nothing is hoisted until every import of the graph is found, so a failed attempt can be made again. */
  function link(root: Module): void {
    const unlinked = new Set(root.instantiate ? [root] : []);
    for (const module of unlinked) {
      module.dependencies = module.requests.map(({ specifier }) => fetchModule(specifier, module.name));
      for (const dependency of module.dependencies) if (dependency.instantiate) unlinked.add(dependency);
    }
    for (const [module, imports] of Array.from(unlinked, (module) => [module, importsOf(module)] as const)) {
      module.instantiate?.(imports);
      module.instantiate = undefined;
    }
  }

  async function load(specifier: unknown, from: string): Promise<Namespace> {
    const wanted = `${specifier}`;
    // The importer runs on first, as it does in Node.
    await undefined;
    const module = fetchModule(wanted, from);
    link(module);
    // A body that awaits takes a tick to reach its stop, and only from there does it start at once.
    await undefined;
    await undefined;
    await evaluate(module);
    return namespaceOf(module);
  }

  return { import: load };
}
