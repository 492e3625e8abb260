import { offload } from "../runtime/offload/offload.js";
import type { ProvidedModule } from "../scripts/types.js";
import { messageOf } from "../support/errors.js";
import type { EnvFs } from "../workspace/env-fs.js";
import type { Gateway } from "../workspace/gateway.js";
import { createHandle } from "../workspace/handle.js";
import { functionAt, shapesOf } from "./bindings.js";
import { BUILTIN_IMPORTS } from "./builtins/index.js";
import { type CallScope, currentScope, inScope } from "./call-scope.js";
import { defineAdapter } from "./define-adapter.js";
import { bestMatch } from "./file-match.js";
import { largeFiles } from "./large-files.js";
import type { Adapter, AdapterContext, Bindings, Library } from "./types.js";

export interface MountedModule {
  adapter: Adapter;
  bindings: Bindings;
  context: AdapterContext;
}

export interface RegistryOptions {
  gateway: Gateway;
  memoryMb: number;
  /** For what an adapter does outside any call, such as from a timer that it set in `create`. */
  idleScope: CallScope;
}

/** One environment's modules and libraries. */
export class Modules {
  /** By name, without `env:`. */
  readonly mounted = new Map<string, MountedModule>();
  readonly libraries = new Map<string, Library>();
  /** Everything outside the tree that a script can import, by specifier. */
  readonly imports = new Map<string, ProvidedModule>(BUILTIN_IMPORTS.map((module) => [module.specifier, module]));
  readonly warnings: string[] = [];
  /** The handle that adapters hold. It follows the scope of each call. */
  readonly fs: EnvFs;
  private readonly options: RegistryOptions;

  constructor(options: RegistryOptions) {
    this.options = options;
    this.fs = createHandle(options.gateway, () => this.scope().channel);
  }

  mount(given: Adapter): void {
    const adapter = defineAdapter(given);
    const { name, unavailable, warnings = [], libraries = [] } = adapter;
    this.warnings.push(...warnings);
    if (unavailable) {
      this.warnings.push(`env:${name} is left out: ${unavailable}`);
      return;
    }
    for (const library of libraries) this.addLibrary(library);
    // `defineLibrary` gives an adapter that only carries its library.
    if (adapter.types === "" && libraries.length > 0) return;
    if (this.mounted.has(name)) throw new TypeError(`stdlib has two modules named "${name}"; give it once`);
    const context = this.contextFor(adapter);
    const bindings = adapter.create(this.fs, context);
    if (typeof bindings !== "object" || bindings === null || bindings instanceof Promise) {
      throw new TypeError(`module "${name}": create must return an object of bindings, and not a promise`);
    }
    this.mounted.set(name, { adapter, bindings, context });
    this.imports.set(`env:${name}`, importOf(adapter, bindings));
  }

  /** Runs an adapter's code for a run or a verb. */
  within<Result>(scope: CallScope, work: () => Result): Result {
    return inScope(this, scope, work);
  }

  async call(scope: CallScope, name: string, member: readonly string[], args: unknown[]): Promise<unknown> {
    const bindings = this.mounted.get(name)?.bindings;
    const binding = bindings && functionAt(bindings, member);
    if (!binding) throw new TypeError(`env:${name} has no function ${member.join(".")}`);
    return this.within(scope, () => binding(...args));
  }

  offload<Result>(
    scope: CallScope,
    url: URL | string,
    name: string,
    args: Parameters<typeof offload>[2],
    repeatable = true,
  ): Promise<Result> {
    return offload(url, name, args, { signal: scope.signal, memoryMb: this.options.memoryMb, owner: this, repeatable });
  }

  /** The module that reads a file, or that renders it. */
  moduleFor(claim: "handles" | "handlesLarge" | "renders", path: string, bytes: Uint8Array): MountedModule | undefined {
    return bestMatch(this.mounted.values(), ({ adapter }) => adapter[claim], { path, bytes });
  }

  /** Closes every adapter, and returns what went wrong. */
  async close(): Promise<string[]> {
    const failures: string[] = [];
    for (const [name, { adapter }] of this.mounted) {
      try {
        await adapter.close?.();
      } catch (error) {
        failures.push(`env:${name} failed to close: ${messageOf(error)}`);
      }
    }
    return failures;
  }

  private scope(): CallScope {
    return currentScope(this) ?? this.options.idleScope;
  }

  private addLibrary(library: Library): void {
    this.libraries.set(library.name, library);
    const source = { kind: "bundle", bundle: library.name } as const;
    for (const specifier of [library.name, ...(library.aliases ?? [])]) {
      this.imports.set(specifier, { specifier, exports: library.exports ?? null, source });
    }
  }

  private contextFor({ name, repeatable = false }: Adapter): AdapterContext {
    const scope = (): CallScope => this.scope();
    return {
      name,
      get signal(): AbortSignal {
        return scope().signal;
      },
      ...largeFiles(scope),
      offload: (url, exported, args) => this.offload(scope(), url, exported, args, repeatable),
      offloadInFolder: (url, exported, use) => this.offload(scope(), url, exported, use, repeatable),
      warn: (message) => scope().warn(`env:${name}: ${message}`),
      conceal: (value) => scope().conceal?.(value),
      hasModule: (other) => this.mounted.has(other),
    };
  }
}

function importOf({ name, reexports = {} }: Adapter, bindings: Bindings): ProvidedModule {
  const members = shapesOf(bindings);
  const borrowed = Object.fromEntries(
    Object.entries(reexports).map(([exported, { library, ...rest }]) => [exported, { bundle: library, ...rest }]),
  );
  const exports = [...Object.keys(members), ...Object.keys(borrowed)];
  return { specifier: `env:${name}`, exports, source: { kind: "adapter", name, members, borrowed } };
}
