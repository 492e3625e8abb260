import type {
  CondensedTable,
  FileToRead,
  Finding,
  Sought,
  TextSection,
  TieOut,
  TieOutRequest,
} from "../support/findings.js";
import type { EnvFs } from "../workspace/env-fs.js";

/** How a module recognises its files. `detect` beats magic, and magic beats an extension. */
export interface FileMatch {
  /** With their dots, in lower case. */
  extensions?: readonly string[];
  magic?: ReadonlyArray<{ bytes: ArrayLike<number> | string; offset?: number }>;
  /** For formats that share their magic, such as the zip-based ones. It runs on the host's thread, so only peek. */
  detect?(bytes: Uint8Array): boolean;
}

/** A worked recipe, shown as `/skills/<name>.md`. */
export interface Recipe {
  name: string;
  summary: string;
  body: string;
  /** Other modules that it imports, without `env:`. It is left out unless they are all mounted. */
  needs?: readonly string[];
}

/** A CommonJS bundle that scripts import by name. It runs inside their context, with no authority of its own. */
export interface Library {
  /** The import specifier, such as `exceljs`. */
  name: string;
  aliases?: readonly string[];
  /** The bundle's file, or a function that gives its text. Read at first use. */
  source: URL | (() => string | Promise<string>);
  /** Its named exports, so that a wrong import is refused when a script is saved. */
  exports?: readonly string[];
}

export interface AdapterContext {
  readonly name: string;
  /** Aborts when the current run or verb ends, times out or is cancelled. Read it at each call. */
  readonly signal: AbortSignal;
  /**
   * Calls an ES module's export in a separate process, which is killed on a cancel or a memory breach. Arguments
   * and the result are copied as by `structuredClone`.
   */
  offload<Result = unknown>(moduleUrl: URL | string, name: string, args: readonly unknown[]): Promise<Result>;
  /**
   * `offload` for work on files. `use` fills a scratch folder, gives `call` its arguments, and takes what the call left.
   * The folder is then removed, even if the host is killed. A repeatable module's `use` may be run again, in a new one.
   */
  offloadInFolder<Result>(
    moduleUrl: URL | string,
    name: string,
    use: (folder: string, call: (args: readonly unknown[]) => Promise<unknown>) => Promise<Result>,
  ): Promise<Result>;
  /** Up to so many bytes from the start of a file of any size, without fetching the rest. */
  readStart(path: string, bytes: number): Promise<Uint8Array>;
  /**
   * Streams a file of any size from the tree to a new file on the host's disk, which the module removes. `keepIn` is a
   * folder on the same disk in which copies stay, by their hashes, for later calls to link to. Never change such a file.
   */
  toDisk(path: string, hostFile: string, options?: { keepIn?: string | undefined }): Promise<void>;
  /** Moves a finished file of any size from the host's disk into the tree. It is gone from the disk even if refused. */
  fromDisk(hostFile: string, path: string): Promise<void>;
  /** Tells the model something beside the result: it joins the current run's stderr. */
  warn(message: string): void;
  /** Hides a secret that a script handed over from the current run's result, error, output and logged arguments. */
  conceal(value: string): void;
  /** Whether another module is mounted, so that a hint can name it. */
  hasModule(name: string): boolean;
}

/** An Office file that a person brought, and that a deliverable may be an edit of. It may have left the tree since. */
export interface OriginalFile {
  path: string;
  bytes: Uint8Array;
}

/** Functions, plain values, and objects of both. Arguments and results are copied on their way. */
export type Bindings = object;

/** A module that scripts import as `env:<name>`. */
export interface Adapter {
  name: string;
  /** One line, shown in the preamble. */
  description: string;
  /** Shown as `/std/<name>/index.d.ts`. */
  types: string;
  /** Shown as `/std/<name>/README.md`. */
  docs?: string;
  skills?: readonly Recipe[];
  /** Stored with the tree. A change gives the host a warning. */
  version?: string;
  /** Files for its `describe(path)` binding, and for `check` and `text`. */
  handles?: FileMatch;
  /** Files over `limits.maxWholeFileBytes` that its `describe(path)` can stream, matched by their start. Also smaller binary ones that no module `handles`. */
  handlesLarge?: FileMatch;
  /** Files for its `render(input, outDir, { pages })` binding, which `view_image` uses. */
  renders?: FileMatch;
  /** True if its calls change nothing but the tree, so that a run can be repeated when a runner dies under it. */
  repeatable?: boolean;
  /** Libraries that can be imported while it is mounted. */
  libraries?: readonly Library[];
  /** Exports taken from those libraries, by name: `{ Workbook: { library: "exceljs", member: "Workbook" } }`. */
  reexports?: Readonly<Record<string, { library: string; member?: string }>>;
  /** Set when it can't work on this machine: why, and the install line. It is left out, and the host is warned. */
  unavailable?: string;
  /** For the host, such as the install line for a function that was left out. */
  warnings?: readonly string[];
  /** Called once for each environment. `fs` and `ctx` always belong to the run that is calling. */
  create(fs: EnvFs, ctx: AdapterContext): Bindings;
  /** The faults that are particular to a format that it handles. Throwing means that the file won't open. */
  check?(path: string, fs: EnvFs, ctx: AdapterContext, originals: readonly OriginalFile[]): Promise<Finding[]>;
  /** The text of a file that it handles, for `grep` and for finding leftover placeholders. */
  text?(path: string, fs: EnvFs, ctx: AdapterContext): Promise<TextSection[]>;
  /** The totals of a table that it handles, for the check on figures, which can't load a large one or Parquet. */
  condense?(path: string, sought: Sought, fs: EnvFs, ctx: AdapterContext): Promise<CondensedTable>;
  /**
   * Holds the figures of a deliverable, in any office format or plain text, against each other and its inputs. The first
   * module that has it is asked.
   */
  tieOut?: {
    (request: TieOutRequest, ctx: AdapterContext): Promise<TieOut>;
    /** Is given a large input while its run is still going, to prepare for the request that is likely to follow. */
    readAhead?(file: FileToRead, maxFileBytes: number, ctx: AdapterContext): Promise<void>;
  };
  close?(): void | Promise<void>;
}
