import type { Content } from "../vfs/content.js";
import type { Json } from "../vfs/types.js";

/** An adapter's bindings as a script sees them: functions to call on the host, plain values, and groups of both. */
export type BindingShape =
  | { kind: "function"; passesOn?: number | undefined }
  | { kind: "value"; value: Json }
  | { kind: "group"; members: Record<string, BindingShape> };

/** An export of an `env:` module that comes from a library. Without `member` it is the library's default export. */
export interface BorrowedExport {
  bundle: string;
  member?: string;
}

export type ProvidedSource =
  /** CommonJS text that runs inside the script's context: one of our built-ins, or a library. */
  | { kind: "bundle"; bundle: string }
  | { kind: "adapter"; name: string; members: Record<string, BindingShape>; borrowed: Record<string, BorrowedExport> };

/** A module that is not a file in the tree. Its default export is the module itself, unless its bundle has one. */
export interface ProvidedModule {
  /** As it is imported: `env:fs`, `node:path`, `path`, `exceljs`. */
  specifier: string;
  /** The names it exports, or `null` if they can't be listed, in which case any name passes the check. */
  exports: readonly string[] | null;
  /** For a bundle, the members of those exports that are groups, such as `csv` in `env:std`. */
  groups?: Readonly<Record<string, readonly string[]>>;
  source: ProvidedSource;
}

/** Calls `perform` of script-jobs.offload.ts in another process, for text that is too long or slow for the host's. */
export type Apart = (job: string, source: { path: string; text: string }, input: unknown) => Promise<unknown>;

/** Everything that a script can import. */
export interface ImportScope {
  /** By specifier. */
  modules: ReadonlyMap<string, ProvidedModule>;
  /** A readable file's content, or `null` if there is none. */
  file(path: string): Promise<Content | null>;
  /** The readable files below a directory, for suggesting the nearest. Empty if there is no such directory. */
  filesUnder(dir: string): Promise<string[]>;
  apart: Apart;
}

/** What the tree shows of a script without its source. */
export interface ScriptOutline {
  /** The first sentence of the doc comment, or "". */
  summary: string;
  /** The text of the `.d.ts` beside it. */
  declaration: string;
  /** The specifiers of its static imports. */
  imports: string[];
}

/** A tree file as the guest's linker takes it. The source's first line is the second of `code`. */
export interface CompiledModule {
  kind: "script";
  path: string;
  code: string;
}

/** What an import turns out to be. */
export type ResolvedImport = CompiledModule | { kind: "json"; path: string; text: string } | ProvidedSource;

export interface RequestedName {
  /** The other module's export, or `null` for its whole namespace. */
  name: string | null;
  /** The variable that it is imported as, or the name that it is exported under. */
  as: string;
  /** Its offset in the module's JavaScript. */
  at: number;
}

/** A statement or call that names another module. `star` is `export * from`. */
export interface ModuleRequest {
  kind: "import" | "export" | "star" | "dynamic" | "require";
  specifier: string;
  names: RequestedName[];
  at: number;
}

/** What a compiled module's body is given by the linker. */
export interface ModuleLinks {
  /** The imports, by their variables' names. */
  imports: Record<string, unknown>;
  meta: object;
  load(specifier: unknown): Promise<unknown>;
  /** Hands over a reader for each exported variable, in the order of `exports`. */
  publish(readers: (() => unknown)[]): void;
}

/** What `CompiledModule.code` evaluates to. The body stops once: after hoisting, and before its first statement. */
export type ModuleDefinition = [
  body: (links: ModuleLinks) => Generator<void> | AsyncGenerator<void>,
  shape: {
    requests: ModuleRequest[];
    /** Exported names, each with its variable. */
    exports: [string, string][];
    awaits: boolean;
    /** The default export is a function declaration with no name, which the linker has to give it. */
    namesDefault: boolean;
  },
];
