import type { CallScope } from "../modules/call-scope.js";
import type { Checker } from "../modules/checks/check-file.js";
import type { FigureChecker } from "../modules/checks/figures.js";
import type { Reference } from "../modules/reference.js";
import type { Modules } from "../modules/registry.js";
import type { Outlines } from "../modules/script-files.js";
import type { RunFailure } from "../runtime/types.js";
import type { Finding } from "../support/findings.js";
import type { Json } from "../vfs/types.js";
import type { Gateway } from "../workspace/gateway.js";
import type { FileProvenance } from "../workspace/provenance.js";

/** Answers a question about an image, usually by asking a model that can see. */
export interface Vision {
  /** `signal` aborts on a cancel, and after two minutes. */
  describe(request: {
    bytes: Uint8Array;
    mediaType: string;
    prompt: string;
    signal: AbortSignal;
  }): string | Promise<string>;
}

/** A finding that the agent chose to leave, and why. */
export interface Waiver {
  finding: Finding;
  reason: string;
}

/** A file that the agent hands over. */
export interface Presentation {
  path: string;
  name: string;
  size: number;
  /** Asking for it throws if the file is over `limits.maxWholeFileBytes`. */
  bytes: Uint8Array;
  /** The bytes of a file of any size, as `writeFile` and `Readable.from` take them. */
  stream(): AsyncIterable<Uint8Array>;
  mediaType: string;
  /** The agent's line for the person, then a line for each waiver. */
  caption: string;
  /** What the checks found wrong with it, a stale input included. */
  findings: Finding[];
  waivers: Waiver[];
  /** The waivers' reasons, one to a line. */
  accepted?: string;
  /** In words, what the checks looked for and what they could not. */
  checked: string[];
  unchecked: string[];
  /** Null unless a script wrote it. */
  provenance: FileProvenance | null;
  /** The Office files that it may be an edit of, as they were before any script changed them. */
  originals: Array<{ path: string; read(): Promise<Uint8Array> }>;
}

/** The host's side of the verbs that reach a person or a model. Each verb exists only if its callback does. */
export interface HostCallbacks {
  vision?: Vision | undefined;
  onPresent?: ((file: Presentation) => unknown) | undefined;
  onAsk?: ((question: { question: string; options?: string[] }) => string | Promise<string>) | undefined;
  /** Default true: `present` refuses a file with findings unless the agent gives a reason. */
  refuseFindings?: boolean | undefined;
  /** What the person has written, so that a figure of theirs is not taken for made up. A Glove agent's is found by itself. */
  userMessages?: (() => readonly string[] | Promise<readonly string[]>) | undefined;
}

export interface Counters {
  limitHits: number;
  spillovers: number;
  readonly mutations: number;
}

export interface ScriptRequest {
  path: string;
  args: Json;
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
  kind?: "test";
}

export interface Run {
  id: string;
  ok: boolean;
  /** The result as JSON text. */
  json: string | undefined;
  stdout: string;
  stderr: string;
  durationMs: number;
  error?: string;
  failure?: RunFailure;
  /** The files that it wrote or removed. After a failure, only those in /tmp. */
  changed: string[];
  /** A text without the secrets that the script handed to a module. */
  conceal(text: string): string;
}

/** What the verbs work on. */
export interface VerbContext {
  gateway: Gateway;
  modules: Modules;
  checker: Checker;
  figures: FigureChecker;
  outlines: Outlines;
  callbacks: HostCallbacks;
  counters: Counters;
  reference(): Reference;
  run(request: ScriptRequest): Promise<Run>;
  /** Lets adapters work for a verb, under the run time limit. What they write is thrown away. */
  withAdapters<Result>(signal: AbortSignal | undefined, work: (scope: CallScope) => Promise<Result>): Promise<Result>;
}
