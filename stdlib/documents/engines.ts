import type { AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { hasOleStream, ooxmlKind } from "../shared/ooxml/kind.js";
import { isPdf } from "../shared/pdf/kind.js";
import type { Inputs, Outcome } from "./call.js";

/** Each is a file of its own, so that reading a Word file loads no PDF library. */
interface Engines {
  "pdf-create": typeof import("./pdf/pdf-create.offload.js");
  "pdf-read": typeof import("./pdf/pdf-read.offload.js");
  "pdf-edit": typeof import("./pdf/pdf-edit.offload.js");
  "docx-create": typeof import("./docx/docx-create.offload.js");
  "docx-read": typeof import("./docx/docx-read.offload.js");
}

type ResultOf<Call> = Call extends (...args: never) => Outcome<infer Result> | Promise<Outcome<infer Result>>
  ? Result
  : never;

/** Calls an engine with the files at `paths`, by default its first argument. The engine checks the arguments. */
export type CallEngine = <Engine extends keyof Engines, Name extends keyof Engines[Engine] & string>(
  engine: Engine,
  name: Name,
  args: unknown[],
  paths?: unknown[],
) => Promise<ResultOf<Engines[Engine][Name]>>;

export function engines(fs: EnvFs, ctx: AdapterContext): CallEngine {
  return async (engine, name, args, paths = args.slice(0, 1)) => {
    const files = new Map<string, Uint8Array>();
    for (const path of new Set(paths)) if (typeof path === "string" && path) files.set(path, await fs.readBytes(path));
    const inputs: Inputs = { files, hasOcr: ctx.hasModule("ocr") };
    const url = new URL(`./${engine}.offload.js`, import.meta.url);
    const { result, writes = [], warnings = [] } = await ctx.offload<Outcome<never>>(url, name, [args, inputs]);
    for (const [path, bytes] of writes) await fs.writeFile(path, bytes);
    for (const warning of warnings) ctx.warn(warning);
    return result;
  };
}

/** The engine that reads a file: by its content, or by its name if it is neither, so that the error suits it. */
export async function readerOf(path: unknown, fs: EnvFs): Promise<"pdf-read" | "docx-read"> {
  if (typeof path !== "string" || !path) return "pdf-read";
  const bytes = await fs.readBytes(path);
  if (isPdf(bytes)) return "pdf-read";
  return ooxmlKind(bytes) || hasOleStream(bytes, "WordDocument") || /\.do[ct][xm]?$/i.test(path)
    ? "docx-read"
    : "pdf-read";
}
