import type { MetaMethods, Provenance, SearchMethods } from "../../vfs/meta/types.js";
import type { Tree } from "../../vfs/tree.js";

export interface FsFnContext {
  signal?: AbortSignal;
  actor?: string;
}

/** A function that a glove-js or glove-lisp session can register. */
export interface FsFn {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  readOnlyHint: boolean;
  resultShape: string;
  server: string;
  serverDescription: string;
  call(args: Record<string, unknown>, context?: FsFnContext): Promise<unknown>;
}

export interface FsFnsOptions {
  /** The name before the dot. Default `fs`. */
  namespace?: string;
  /** The most that one `read` returns. Default 2 MiB. */
  maxReadBytes?: number;
  /** Leaves out the functions that change the tree. */
  readOnly?: boolean;
  /** Who to credit for a change, on a tree with metadata. */
  provenance?: (context: FsFnContext) => Provenance | undefined;
}

/** One argument, as JSON Schema. */
export interface Parameter {
  type: "string" | "integer" | "number" | "boolean" | "array";
  description?: string;
  enum?: readonly string[];
  minimum?: number;
  maximum?: number;
  items?: Record<string, unknown>;
}

export interface FnCall {
  /** A function is offered only if the tree has the methods that it `needs`. */
  tree: Tree & MetaMethods & SearchMethods;
  namespace: string;
  maxReadBytes: number;
  provenance(): Provenance | undefined;
}

export interface FnDefinition<Args = never> {
  description: string;
  parameters: Record<string, Parameter>;
  required: readonly string[];
  resultShape: string;
  changes?: true;
  needs?: "meta" | "search";
  run(args: Args, call: FnCall): Promise<unknown>;
}

export const PATH: Parameter = { type: "string", description: "An absolute path" };
export const SCOPE: Parameter = { type: "string", description: "Look only below this directory. Default /" };
