import type { EnvFs } from "../workspace/env-fs.js";
import { defineAdapter } from "./define-adapter.js";
import { docComment, type JsonSchema, typeOf } from "./schema-types.js";
import type { Adapter, Recipe } from "./types.js";

/** A function that takes one object. glove-js's `defineFn` makes one. */
export interface ToolFunction {
  name: string;
  description?: string | undefined;
  /** JSON Schema. */
  inputSchema?: object | undefined;
  /** A TypeScript type, as text. */
  resultShape?: string | undefined;
  readOnlyHint?: boolean | undefined;
  call(args: Record<string, unknown>, context: { fs: EnvFs; signal: AbortSignal }): unknown;
}

export interface ToolsSpec {
  name: string;
  description?: string;
  fns: readonly ToolFunction[];
  docs?: string;
  skills?: readonly Recipe[];
}

/**
 * Makes a module from a list of functions, with types from their schemas.
 *
 * @example
 * const crm = defineTools({
 *   name: "crm",
 *   fns: [{ name: "account", readOnlyHint: true, call: ({ id }) => accounts.get(id) }],
 * });
 */
export function defineTools({ fns, ...spec }: ToolsSpec): Adapter {
  const byName = new Map(fns.map((fn) => [fn.name.replace(/[^\w$]|^(?=\d)/g, "_"), fn]));
  if (byName.size === 0) throw new TypeError(`module "${spec.name}" needs at least one function in fns`);
  if (byName.size < fns.length) throw new TypeError(`module "${spec.name}" has two functions with one name`);
  return defineAdapter({
    description: `Functions: ${[...byName.keys()].join(", ")}`,
    ...spec,
    types: Array.from(byName, ([name, fn]) => declarationOf(name, fn)).join("\n"),
    repeatable: fns.every((fn) => fn.readOnlyHint),
    create: (fs, ctx) =>
      Object.fromEntries(
        Array.from(byName, ([name, fn]) => [
          name,
          async (args: unknown = {}) => fn.call(checkedArguments(name, fn, args), { fs, signal: ctx.signal }),
        ]),
      ),
  });
}

function parameterOf({ inputSchema }: ToolFunction): string {
  const schema: JsonSchema = inputSchema ?? { type: "object" };
  return `args${schema.required?.length ? "" : "?"}: ${typeOf(schema)}`;
}

function declarationOf(name: string, fn: ToolFunction): string {
  const comment = docComment(fn.description).replace(/ $/, "\n");
  return `${comment}export function ${name}(${parameterOf(fn)}): Promise<${fn.resultShape ?? "unknown"}>;\n`;
}

function checkedArguments(name: string, fn: ToolFunction, args: unknown): Record<string, unknown> {
  const usage = `Call it as ${name}(${parameterOf(fn)}).`;
  if (typeof args !== "object" || args === null || Array.isArray(args))
    throw new TypeError(`takes one object. ${usage}`);
  const missing = (fn.inputSchema as JsonSchema | undefined)?.required?.filter((key) => !(key in args)) ?? [];
  if (missing.length > 0) throw new TypeError(`${missing.join(" and ")} must be given. ${usage}`);
  return args as Record<string, unknown>;
}
