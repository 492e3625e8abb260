import type { BindingShape, BorrowedExport, ProvidedSource } from "../../scripts/types.js";
import { wireParts } from "../wire/encode.js";
import { Sealed } from "../wire/tokens.js";
import { callHost } from "./bridge.js";
import { INSPECT_BUNDLE, withStandIns } from "./inspect.js";
import { port } from "./port.js";
import type { GuestHost } from "./types.js";

type Members = Record<string, unknown>;

export interface Provider {
  require(name: string): unknown;
  provide(source: ProvidedSource): unknown;
}

/** The modules that are not files in the tree: bundles, each evaluated once a run, and adapters. */
export function createProvider(host: GuestHost): Provider {
  const modules = new Map<string, { exports: unknown }>([["workbench:host", { exports: host }]]);

  function load(given: string): unknown {
    const name = modules.has(given) ? given : (port("builtin", given) ?? given);
    const loaded = modules.get(name);
    if (loaded) return loaded.exports;
    const module = { exports: {} };
    const evaluate = (): void => port("bundle", name).call(module.exports, load, module, module.exports);
    modules.set(name, module);
    try {
      if (name === INSPECT_BUNDLE) withStandIns(evaluate);
      else evaluate();
    } catch (error) {
      modules.delete(name);
      throw error;
    }
    return module.exports;
  }

  function borrow({ bundle, member }: BorrowedExport): unknown {
    const library = load(bundle) as Members;
    const fallback = (library.__esModule && "default" in library ? library.default : library) as Members;
    return member === undefined ? fallback : (library[member] ?? fallback[member]);
  }

  function provide(source: ProvidedSource): unknown {
    if (source.kind === "bundle") return load(source.bundle);
    const members = bindingsOf(source.name, [], source.members);
    for (const [name, borrowed] of Object.entries(source.borrowed)) {
      Object.defineProperty(members, name, { get: () => borrow(borrowed), enumerable: true });
    }
    return members;
  }

  return { require: load, provide };
}

function bindingsOf(module: string, parents: string[], shapes: Record<string, BindingShape>): Members {
  const bindingOf = (name: string, shape: BindingShape): unknown => {
    const path = [...parents, name];
    if (shape.kind === "value") return shape.value;
    if (shape.kind === "group") return bindingsOf(module, path, shape.members);
    const toSend = (arg: unknown, at: number): unknown =>
      at === shape.passesOn ? new Sealed(wireParts(arg, true)) : arg;
    const binding = (...args: unknown[]): Promise<unknown> => callHost("adapter", [module, path, args.map(toSend)]);
    return Object.defineProperty(binding, "name", { value: name });
  };
  return Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, bindingOf(name, shape)]));
}
