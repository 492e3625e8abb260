import type { AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import type * as Api from "./api.js";
import type { Inputs, Outcome } from "./call.js";

type Engine = Record<string, (args: unknown[], inputs: Inputs) => unknown>;
type Call<Calls extends Engine> = <Name extends keyof Calls & string>(
  name: Name,
  args: unknown[],
  paths?: unknown[],
) => Promise<Awaited<ReturnType<Calls[Name]>> extends Outcome<infer Result> ? Result : never>;

/** Calls an engine with the files at `paths`, by default its first argument. The engine checks the arguments. */
function engine<Calls extends Engine>(url: URL, fs: EnvFs, ctx: AdapterContext): Call<Calls> {
  return async (name, args, paths = args.slice(0, 1)) => {
    const inputs = new Map<string, Uint8Array>();
    for (const path of new Set(paths)) if (typeof path === "string" && path) inputs.set(path, await fs.readBytes(path));
    const { result, writes = [], warnings = [] } = await ctx.offload<Outcome<never>>(url, name, [args, inputs]);
    for (const [path, bytes] of writes) await fs.writeFile(path, bytes);
    for (const warning of warnings) ctx.warn(warning);
    return result;
  };
}

/** What may be paths in an unchecked `font` option. */
function fontPaths(options: unknown): unknown[] {
  const { font } = Object(options);
  return [font, font?.regular, font?.bold];
}

function imagePaths(spec: unknown): unknown[] {
  const { content } = Object(spec);
  return Array.isArray(content) ? content.map((block) => block?.image) : [];
}

export function bindings(fs: EnvFs, ctx: AdapterContext): typeof Api {
  const pdfCreate = engine<typeof import("./pdf/pdf-create.offload.js")>(
    new URL("./pdf-create.offload.js", import.meta.url),
    fs,
    ctx,
  );
  return {
    pdf: {
      create: (...args) => pdfCreate("create", args, [...fontPaths(args[1]), ...imagePaths(args[1])]),
    },
  };
}
