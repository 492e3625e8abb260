import type { AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { callEngine, type Outcome } from "../shared/engine-call.js";
import { hasOleStream, ooxmlKind } from "../shared/ooxml/kind.js";
import { isPdf } from "../shared/pdf/kind.js";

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

/** `callEngine`, with the result typed by the engine. */
export type CallEngine = <Engine extends keyof Engines, Name extends keyof Engines[Engine] & string>(
  engine: Engine,
  name: Name,
  args: unknown[],
  paths?: unknown[],
) => Promise<ResultOf<Engines[Engine][Name]>>;

export function engines(fs: EnvFs, ctx: AdapterContext): CallEngine {
  return (engine, name, args, paths) =>
    callEngine(fs, ctx, new URL(`./${engine}.offload.js`, import.meta.url), name, args, paths);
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
